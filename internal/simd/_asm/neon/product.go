package main

import . "github.com/carom-mc/carom/internal/simd/_asm/a64"

// product multiplies a sparse matrix and eight vectors. It takes a row's entries
// in pairs, with separate sums, and then the one that may be left.
func product() {
	Routine("multiplyRowsNEON", "(dst, src *Lanes, starts *int, columns *int32, values *float64, rows int)", func() {
		dst, src, starts, columns, values := Param("dst"), Param("src"), Param("starts"), Param("columns"), Param("values")
		first, second, count, pairs := General(), General(), General(), General()
		LDR(first, starts.At(0))
		ADD(columns, columns, first.Shifted(2))
		ADD(values, values, first.Shifted(3))
		add := func(sums []V, column X, value Element) {
			ADD(column, src, column.Shifted(lanesShift))
			for part, x := range load(D2, parts, column) {
				FMLABy(sums[part], x, value)
			}
		}
		skip := func(entries int) {
			Advance(Imm(4*entries), columns)
			Advance(Imm(8*entries), values)
		}
		Repeat("row", Param("rows"), 1, func() {
			LDP(first, second, starts.At(0))
			SUB(count, second, first)
			sums := D2.Zeros(parts)
			SUBS(pairs, count, Imm(1))
			B(LE, "paired")
			others := D2.Zeros(parts)
			Repeat("pair", pairs, 2, func() {
				LDPW(first, second, columns.At(0))
				both := D2.LoadVector(values.At(0))
				add(sums, first, both.Element(0))
				add(others, second, both.Element(1))
				skip(2)
			})
			for part, sum := range sums {
				FADD(sum, sum, others[part])
			}

			Label("paired")
			TBZ(count, 0, "summed")
			LDRW(first, columns.At(0))
			add(sums, first, D2.LoadScalar(values.At(0)))
			skip(1)

			Label("summed")
			Store(sums, dst)
			Advance(Imm(lanesBytes), dst)
			Advance(Imm(8), starts)
		})
	})
}
