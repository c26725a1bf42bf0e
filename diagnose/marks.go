package diagnose

import "math/bits"

// marks is an indicator of draws with one bit for each, whose first autocovariances
// come from counting bits. For a half of length n with k marks and mean m = k/n, the sum
// of the centred products at a lag is
//
//	pairs of marks − m·(2k − marks among the first and the last lag draws) + m²·(n − lag).
type marks struct {
	// words holds stride words for each half. The last is empty, so no pair straddles two.
	words          []uint64
	stride, length int
	// inner is the sum over the halves of the second term, at the lag last asked for.
	inner float64
}

const wordBits = 64

// set marks some places in halves of the given length, and writes the mean of each.
func (m *marks) set(places []uint32, length int, means []float64) {
	m.length, m.stride = length, (length+wordBits-1)/wordBits+1
	m.words = resize(m.words, m.stride*len(means))
	clear(m.words)
	clear(means)
	for _, place := range places {
		half, index := place/uint32(length), place%uint32(length)
		m.words[int(half)*m.stride+int(index/wordBits)] |= 1 << (index % wordBits)
		means[half]++
	}
	m.inner = 0
	for half, count := range means {
		means[half] /= float64(length)
		m.inner += 2 * count * means[half]
	}
}

func (m *marks) at(half, index int) float64 {
	return float64(int(m.words[half*m.stride+index/wordBits] >> (uint(index) % wordBits) & 1))
}

// products returns the sum at a lag under wordBits. Lags must be asked for in turn, from 0.
func (m *marks) products(lag int, means []float64) float64 {
	pairs, shift := 0, uint(lag)%wordBits
	for w, next := range m.words[1:] {
		word := m.words[w]
		pairs += bits.OnesCount64(word & (word>>shift | next<<1<<(wordBits-1-shift)))
	}
	for half := 0; lag > 0 && half < len(means); half++ {
		m.inner -= means[half] * (m.at(half, lag-1) + m.at(half, m.length-lag))
	}
	return float64(pairs) - m.inner + squaresAbout(0, means)*float64(m.length-lag)
}

// spread writes the indicator as numbers, each less the mean of its half.
func (m *marks) spread(dst, means []float64) {
	for half, mean := range means {
		for index := range m.length {
			dst[half*m.length+index] = m.at(half, index) - mean
		}
	}
}
