//go:build !(amd64 || arm64) || purego

package simd

func vectorLevels() []Level { return nil }

func bounce(b *Ball, time, kick float32, row []float32, _ *float32) int {
	return bouncePortable(b, time, kick, row)
}

func bounceShort(b *Ball, time, kick float32, row []int16, _ *int16) int {
	return bouncePortable(b, time, kick, row)
}

func sweep[T Float](y []T, lines *Lines[T], visits []Visit, noise []int32, drops []float32, total *Lanes) {
	sweepPortable(y, lines, visits, noise, drops, total)
}

func fillNoise(n *Noise, dst []int32) { fillNoisePortable(n, dst) }

func exponentials(dst []float32, noise []int32, mean float32) { exponentialsPortable(dst, noise, mean) }

func multiplyRows(dst, src []Lanes, starts []int, columns []int32, values []float64) {
	multiplyRowsPortable(dst, src, starts, columns, values)
}

func tile(depth int, alpha float64, a []float64, aRow, aCol int, b []float64, bRow int, c []float64, cRow int) {
	tilePortable(depth, alpha, a, aRow, aCol, b, bRow, c, cRow)
}

func dot64Head(_, _ []float64) (sum float64, done int) { return 0, 0 }

func distance64Head(_, _ []float64) (sum float64, done int) { return 0, 0 }

func addScaled64Head(_ []float64, _ float64, _ []float64) (done int) { return 0 }

func addWide(p *WideProduct, sums []Wide, first, t, count int) {
	addWidePortable(p, sums, first, t, count)
}
