package diagnose

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// series is some function of the draws, laid out as half chains one after
// another, with the variances and autocovariances of those halves.
type series struct {
	values []float64
	length int // of a half
	means  []float64
	// between is the variance of the halves' means.
	between float64
	// covariances holds the mean autocovariance at the lags asked for so far.
	covariances []float64
	fft         *fourier.FFT
	// ones lets the vector kernels sum a half and shift it.
	ones []float64
	// marks stands for the values while isMarked.
	marks    marks
	isMarked bool
}

// load takes the draws themselves: both halves of each chain, and after them the
// middle draws of chains of odd length.
func (s *series) load(chains [][]float64) {
	length := lengthOf(chains)
	s.length, s.means = length/2, resize(s.means, 2*len(chains))
	s.values = resize(s.values, len(chains)*length)[:0]
	for _, chain := range chains {
		s.values = append(append(s.values, chain[:s.length]...), chain[length-s.length:]...)
	}
	for _, chain := range chains {
		s.values = append(s.values, chain[s.length:length-s.length]...)
	}
}

// moments returns the mean and standard deviation of the draws just loaded. It
// centres the halves, and drops the middle draws.
func (s *series) moments() (mean, sd float64) {
	if len(s.values) == 0 {
		return math.NaN(), math.NaN()
	}
	// Measuring from one of the draws makes a constant's variance exactly zero,
	// and keeps the digits of a narrow variable that is far from zero.
	origin, count := s.values[0], float64(len(s.values))
	middles := s.values[len(s.means)*s.length:]
	s.values = s.values[:len(s.means)*s.length]
	for len(s.ones) < s.length {
		s.ones = append(s.ones, 1)
	}
	floats.AddConst(-origin, middles)
	for i := range s.means {
		simd.AddScaled64(s.half(i), -origin, s.ones[:s.length])
	}

	var squares float64
	mean = floats.Sum(middles) / count
	if s.length > 0 {
		s.centre()
		mean += floats.Sum(s.means) * float64(s.length) / count
		squares = s.covariance(0)*float64(len(s.values)) + squaresAbout(mean, s.means)*float64(s.length)
	}
	squares += squaresAbout(mean, middles)
	return origin + mean, math.Sqrt(squares / (count - 1))
}

func squaresAbout(centre float64, values []float64) (sum float64) {
	for _, v := range values {
		sum += (v - centre) * (v - centre)
	}
	return sum
}

func (s *series) half(i int) []float64 { return s.values[i*s.length : (i+1)*s.length] }

// centre takes in new values, subtracting from each half its mean.
func (s *series) centre() {
	for i := range s.means {
		half := s.half(i)
		s.means[i] = simd.Dot64(half, s.ones) / float64(s.length)
		simd.AddScaled64(half, -s.means[i], s.ones[:len(half)])
	}
	s.restart(false)
}

// mark takes in the indicator of some places.
func (s *series) mark(places []uint32) {
	s.marks.set(places, s.length, s.means)
	s.restart(true)
}

func (s *series) restart(isMarked bool) {
	s.between = squaresAbout(floats.Sum(s.means)/float64(len(s.means)), s.means) / float64(len(s.means)-1)
	s.covariances, s.isMarked = s.covariances[:0], isMarked
}

// within returns the mean of the halves' variances.
func (s *series) within() float64 {
	return s.covariance(0) * float64(s.length) / float64(s.length-1)
}

func (s *series) rHat() float64 {
	return math.Sqrt((s.covariance(0) + s.between) / s.within())
}

// ess returns the effective size. Disagreement between the halves counts as
// correlation at every lag.
func (s *series) ess() float64 {
	size := float64(len(s.values))
	within, total := s.within(), s.covariance(0)+s.between
	if total == 0 {
		return size
	}
	tau := s.correlationTime(total-within, total)
	return size / max(tau, 1/math.Log10(size))
}

// tauWithin returns the correlation time of the halves, each about its own mean.
func (s *series) tauWithin() float64 {
	if s.covariance(0) == 0 {
		return 1
	}
	return s.correlationTime(0, s.covariance(0))
}

// correlationTime sums the autocorrelations (covariance + offset) / variance
// over all lags by Geyer's initial monotone sequence: a reversible chain's sums
// of adjacent pairs are positive and falling, so the rest is noise.
func (s *series) correlationTime(offset, variance float64) float64 {
	correlation := func(lag int) float64 { return (s.covariance(lag) + offset) / variance }
	sum, least := 0.0, math.Inf(1)
	even, odd := 1.0, correlation(1)
	for lag := 2; lag < s.length-2 && even+odd > 0; lag += 2 {
		least = min(least, even+odd)
		sum += least
		even, odd = correlation(lag), correlation(lag+1)
	}
	// The first lag left out steadies the estimate for an antithetic chain.
	if even > 0 || even+odd >= 0 {
		return 2*sum - 1 + even
	}
	return 2*sum - 1
}

// directLags is about as many lags as cost one Fourier transform.
const directLags = 512

// covariance returns the halves' mean autocovariance at a lag. Chains that mix
// well need only the first few, so they are found on demand.
func (s *series) covariance(lag int) float64 {
	for len(s.covariances) <= lag {
		switch next := len(s.covariances); {
		case s.isMarked && next < wordBits:
			s.covariances = append(s.covariances, s.marks.products(next, s.means)/float64(len(s.values)))
		case s.isMarked:
			s.marks.spread(s.values, s.means)
			s.isMarked = false
		case next < directLags:
			s.addLag()
		default:
			s.addAllLags()
		}
	}
	return s.covariances[lag]
}

// addLag runs through all the halves at once, and takes back the few products
// that straddle two of them.
func (s *series) addLag() {
	lag := len(s.covariances)
	sum := simd.Dot64(s.values[lag:], s.values)
	for end := s.length; lag > 0 && end < len(s.values); end += s.length {
		sum -= shortDot(s.values[end-lag:end], s.values[end:])
	}
	s.covariances = append(s.covariances, sum/float64(len(s.values)))
}

func shortDot(x, y []float64) (sum float64) {
	for i, v := range y[:len(x)] {
		sum += v * x[i]
	}
	return sum
}

// addAllLags inverts the halves' summed power spectrum.
func (s *series) addAllLags() {
	size := 1 << bits.Len(uint(2*s.length-1))
	if s.fft == nil || s.fft.Len() != size {
		s.fft = fourier.NewFFT(size)
	}
	padded := make([]float64, size)
	spectrum, power := make([]complex128, size/2+1), make([]complex128, size/2+1)
	for i := range s.means {
		copy(padded, s.half(i))
		for k, c := range s.fft.Coefficients(spectrum, padded) {
			power[k] += complex(real(c)*real(c)+imag(c)*imag(c), 0)
		}
	}
	sums := s.fft.Sequence(padded, power)[len(s.covariances):s.length]
	floats.Scale(1/(float64(size)*float64(len(s.values))), sums)
	s.covariances = append(s.covariances, sums...)
}
