//go:build !purego

package simd

//go:generate go run -C _asm ./neon -out ../kernels_arm64.s -stubs ../kernels_stubs_arm64.go

// Every arm64 processor that Go runs on has NEON.
func vectorLevels() []Level { return []Level{NEON} }

func bounce(b *Ball, time, kick float32, row []float32, upcoming *float32) int {
	if active == NEON {
		return bounceNEON(&b.Gap[0], &b.Speed[0], &row[0], upcoming, b.Solid, len(row), time, kick)
	}
	return bouncePortable(b, time, kick, row)
}

func bounceShort(b *Ball, time, kick float32, row []int16, upcoming *int16) int {
	if active == NEON {
		return bounceShortNEON(&b.Gap[0], &b.Speed[0], &row[0], upcoming, b.Solid, len(row), time, kick)
	}
	return bouncePortable(b, time, kick, row)
}

func sweep[T Float](y []T, lines *Lines[T], visits []Visit, noise []int32, drops []float32, total *Lanes) {
	if active == NEON {
		runSweep(sweepSinglesNEON, sweepDoublesNEON, sweepTolledNEON, y, lines, visits, noise, drops, total)
	} else {
		sweepPortable(y, lines, visits, noise, drops, total)
	}
}

func fillNoise(n *Noise, dst []int32) {
	if active == NEON {
		fillNoiseNEON(&n[0][0], &dst[0], len(dst))
	} else {
		fillNoisePortable(n, dst)
	}
}

func exponentials(dst []float32, noise []int32, mean float32) {
	if active == NEON {
		exponentialsNEON(&dst[0], &noise[0], len(dst), mean)
	} else {
		exponentialsPortable(dst, noise, mean)
	}
}

func multiplyRows(dst, src []Lanes, starts []int, columns []int32, values []float64) {
	if active == NEON {
		multiplyRowsNEON(&dst[0], &src[0], &starts[0], &columns[0], &values[0], len(dst))
	} else {
		multiplyRowsPortable(dst, src, starts, columns, values)
	}
}

func tile(depth int, alpha float64, a []float64, aRow, aCol int, b []float64, bRow int, c []float64, cRow int) {
	if active != NEON {
		tilePortable(depth, alpha, a, aRow, aCol, b, bRow, c, cRow)
		return
	}
	for j := 0; j < TileCols; j += TileCols / 2 {
		for i := 0; i < TileRows; i += TileRows / 2 {
			tileNEON(depth, alpha, &a[i*aRow], aRow, aCol, &b[j], bRow, &c[i*cRow+j], cRow)
		}
	}
}

func dot64Head(x, y []float64) (sum float64, done int) {
	if n := len(x) &^ 7; n > 0 && active == NEON {
		return dot64NEON(&x[0], &y[0], n), n
	}
	return 0, 0
}

func distance64Head(x, y []float64) (sum float64, done int) {
	if n := len(x) &^ 7; n > 0 && active == NEON {
		return distance64NEON(&x[0], &y[0], n), n
	}
	return 0, 0
}

func addScaled64Head(y []float64, alpha float64, x []float64) (done int) {
	if n := len(x) &^ 7; n > 0 && active == NEON {
		addScaled64NEON(&x[0], &y[0], n, alpha)
		return n
	}
	return 0
}

func addWide(p *WideProduct, sums []Wide, first, t, count int) {
	n := len(p.Rows) - first
	c, rows, columns, a, b := &sums[0].Hi, &p.Rows[first], &p.Columns[t], &p.A[first].Hi, &p.B[t*p.BStride].Hi
	switch {
	case active != NEON:
		addWidePortable(p, sums, first, t, count)
	case count == 1:
		addWide1NEON(c, a, b, rows, columns, n, p.Depth, p.Stride, p.AStride, p.BStride, p.BStep)
	default:
		addWide4NEON(c, a, b, rows, columns, n, p.Depth, p.Stride, p.AStride, p.BStride, p.BStep)
	}
}
