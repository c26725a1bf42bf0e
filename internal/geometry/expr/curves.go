package expr

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

type (
	span      = interval.Interval
	enclosure = func(span) span
)

// curve is a function of one number.
type curve struct {
	value, slope func(float64) float64
	domain       span
	// values, slopes and bends hold the function and its first two derivatives on
	// a part of the domain. A kink is an infinite bend, and a jump an infinite slope.
	values, slopes, bends enclosure
	// exponent is p for a ↦ a^p, and otherwise 0.
	exponent    float64
	isLogarithm bool
	// A curve of steps may jump at each phase + k·spacing. The spacing of any other is 0.
	phase, spacing float64
}

var (
	everywhere  = interval.All()
	notNegative = interval.Of(0, math.Inf(1))
	unitRange   = interval.Of(-1, 1)
	nothing     = interval.Point(0)
)

// turning encloses a function that is monotone between the given points.
func turning(f func(float64) float64, turns ...float64) enclosure {
	return func(a span) span { return a.Image(f, turns...) }
}

// rising returns a monotone curve whose slope turns only at zero, if at all.
func rising(domain span, value, slope func(float64) float64, bends enclosure) *curve {
	return &curve{value: value, slope: slope, domain: domain, values: turning(value), slopes: turning(slope, 0), bends: bends}
}

func negated(e enclosure) enclosure {
	return func(a span) span { return e(a).Scale(-1) }
}

var (
	expCurve   = rising(everywhere, math.Exp, math.Exp, turning(math.Exp))
	expm1Curve = rising(everywhere, math.Expm1, math.Exp, turning(math.Exp))
	logCurve   = logarithmCurve(math.Log, 1)
	log1pCurve = rising(interval.Of(-1, math.Inf(1)), math.Log1p, func(a float64) float64 { return 1 / (1 + a) },
		turning(func(a float64) float64 { return -1 / ((1 + a) * (1 + a)) }))

	absCurve = &curve{
		value: math.Abs, slope: sign, domain: everywhere, values: span.Abs,
		slopes: func(a span) span { return interval.Of(2*indicator(a.Lo >= 0)-1, 2*indicator(a.Hi > 0 || a.Lo >= 0)-1) },
		bends:  func(a span) span { return either(a.Straddles(0), notNegative, nothing) },
	}

	sines    = wave(math.Sin, math.Pi/2)
	cosines  = wave(math.Cos, 0)
	sinCurve = &curve{value: math.Sin, slope: math.Cos, domain: everywhere, values: sines, slopes: cosines, bends: negated(sines)}
	cosCurve = &curve{
		value: math.Cos, slope: func(a float64) float64 { return -math.Sin(a) }, domain: everywhere,
		values: cosines, slopes: negated(sines), bends: negated(cosines),
	}
	tanCurve = &curve{
		value: math.Tan, slope: func(a float64) float64 { return math.Pow(math.Cos(a), -2) }, domain: everywhere,
		values: ofTangent(func(t span) span { return t }),
		slopes: ofTangent(func(t span) span { return t.Square().Add(interval.Point(1)) }),
		bends:  ofTangent(turning(func(t float64) float64 { return 2 * t * (1 + t*t) })),
	}

	asinBends = turning(func(a float64) float64 { return a * math.Pow(1-a*a, -1.5) })
	asinCurve = rising(unitRange, math.Asin, func(a float64) float64 { return 1 / math.Sqrt(1-a*a) }, asinBends)
	acosCurve = rising(unitRange, math.Acos, func(a float64) float64 { return -1 / math.Sqrt(1-a*a) }, negated(asinBends))
	atanCurve = rising(everywhere, math.Atan, atanSlope,
		dying(func(a float64) float64 { return -2 * a * atanSlope(a) * atanSlope(a) }, 1/math.Sqrt(3)))

	sinhCurve = rising(everywhere, math.Sinh, math.Cosh, turning(math.Sinh))
	coshCurve = &curve{
		value: math.Cosh, slope: math.Sinh, domain: everywhere,
		values: turning(math.Cosh, 0), slopes: turning(math.Sinh), bends: turning(math.Cosh, 0),
	}
	tanhCurve = rising(everywhere, math.Tanh, tanhSlope,
		dying(func(a float64) float64 { return -2 * math.Tanh(a) * tanhSlope(a) }, math.Atanh(1/math.Sqrt(3))))

	erfBends  = dying(func(a float64) float64 { return -2 * a * erfSlope(a) }, 1/math.Sqrt2)
	erfCurve  = rising(everywhere, math.Erf, erfSlope, erfBends)
	erfcCurve = rising(everywhere, math.Erfc, func(a float64) float64 { return -erfSlope(a) }, negated(erfBends))

	normalCurve    = rising(everywhere, normalCDF, normalDensity, dying(func(a float64) float64 { return -a * normalDensity(a) }, 1))
	logNormalCurve = rising(everywhere, logNormalCDF, logNormalSlope, turning(logNormalBend))
	logisticCurve  = rising(everywhere, logistic, logisticSlope,
		dying(func(a float64) float64 { return -math.Tanh(a/2) * logisticSlope(a) }, math.Log(2+math.Sqrt(3))))
	softplusCurve = rising(everywhere, softplus, logistic, turning(logisticSlope, 0))

	lgammaCurve = &curve{
		value: logGamma, slope: mathext.Digamma, domain: everywhere,
		values: rightOfPoles(turning(logGamma, 1.4616321449683623)),
		slopes: rightOfPoles(turning(digamma)), bends: rightOfPoles(turning(trigamma)),
	}
)

// logarithmCurve returns the logarithm that is factor times the natural one.
func logarithmCurve(value func(float64) float64, factor float64) *curve {
	c := rising(notNegative, value, func(a float64) float64 { return factor / a }, turning(func(a float64) float64 { return -factor / (a * a) }))
	c.isLogarithm = true
	return c
}

func either(first bool, a, b span) span {
	if first {
		return a
	}
	return b
}

// dying encloses an odd function that turns at ±turn and falls to zero far out.
func dying(f func(float64) float64, turn float64) enclosure {
	const far = 1e150
	return turning(func(a float64) float64 { return indicator(math.Abs(a) < far) * f(min(max(a, -far), far)) }, -turn, turn)
}

// wave encloses sine or cosine, given where it has a crest.
func wave(f func(float64) float64, crest float64) enclosure {
	return func(a span) span {
		image := unitRange
		if a.IsFinite() {
			image = a.Image(f)
		}
		if a.Meets(crest, 2*math.Pi) {
			image.Hi = 1
		}
		if a.Meets(crest+math.Pi, 2*math.Pi) {
			image.Lo = -1
		}
		return image
	}
}

// ofTangent encloses a function of tan(a).
func ofTangent(e enclosure) enclosure {
	return func(a span) span { return either(a.Meets(math.Pi/2, math.Pi), everywhere, e(a.Image(math.Tan))) }
}

// rightOfPoles gives up among the poles of the gamma function.
func rightOfPoles(e enclosure) enclosure {
	return func(a span) span {
		if a.Lo < 0 {
			return everywhere
		}
		return e(a)
	}
}

// steps returns a monotone curve that is flat but for jumps.
func steps(f func(float64) float64, phase, spacing float64) *curve {
	values := turning(f)
	change := func(a span) span { return either(values(a).Width() == 0, nothing, everywhere) }
	return &curve{value: f, slope: zero, domain: everywhere, values: values, slopes: change, bends: change, phase: phase, spacing: spacing}
}

// stepIn returns the place nearest the middle of a range at which a curve of steps may jump.
func (c *curve) stepIn(a span) float64 {
	if math.IsInf(c.spacing, 1) {
		return c.phase
	}
	steps := func(v float64) float64 { return (v - c.phase) / c.spacing }
	return c.phase + c.spacing*min(max(math.Round(steps(a.Middle())), math.Ceil(steps(a.Lo))), math.Floor(steps(a.Hi)))
}

// powerCurve returns a ↦ a^p.
func powerCurve(p float64) *curve {
	derivative := func(factor, q float64) enclosure {
		raise := raiseTo(q)
		return func(a span) span {
			if p < 0 && a.Straddles(0) {
				return everywhere
			}
			return a.Sides(raise).Scale(factor)
		}
	}
	raise, lower := raiseTo(p), raiseTo(p-1)
	return &curve{
		value: raise, slope: func(a float64) float64 { return p * lower(a) }, exponent: p,
		domain: either(p == math.Trunc(p), everywhere, notNegative),
		values: func(a span) span { return a.Sides(raise) }, slopes: derivative(p, p-1), bends: derivative(p*(p-1), p-2),
	}
}

var (
	squareCurve     = powerCurve(2)
	rootCurve       = powerCurve(0.5)
	reciprocalCurve = powerCurve(-1)
)

// raiseTo returns a ↦ a^p, by multiplication where that is faster than math.Pow.
func raiseTo(p float64) func(float64) float64 {
	switch {
	case p == -1:
		return inverse
	case p == 0.5:
		return math.Sqrt
	case p != math.Trunc(p):
		return func(a float64) float64 {
			if a < 0 {
				return math.NaN() // as math.Pow has it, but for −Inf
			}
			return math.Pow(a, p)
		}
	case p < 1 || p > 12:
		return func(a float64) float64 { return math.Pow(a, p) }
	}
	times := int(p) - 1
	return func(a float64) float64 {
		result := a
		for range times {
			result *= a
		}
		return result
	}
}

// image returns the curve's range where its argument ranges over a.
func (c *curve) image(a span) span {
	if a = a.Within(c.domain); a.IsEmpty() {
		return a
	}
	image := c.values(a)
	image.Gaps = image.Gaps || a.Gaps
	return image
}
