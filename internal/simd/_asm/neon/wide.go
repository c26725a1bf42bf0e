package main

import (
	"fmt"

	. "github.com/carom-mc/carom/internal/simd/_asm/a64"
)

const wideShift = 4 // a simd.Wide has 1<<wideShift bytes

// wide is the double-double matrix product, for one column and for four.
func wide() {
	const signature = "(c, a, b *float64, rows, columns *int32, n, depth, stride, aStride, bStride, bStep int)"
	for _, count := range []int{1, 4} {
		Routine(fmt.Sprintf("addWide%dNEON", count), signature, func() { addWide(count) })
	}
}

// addWide takes two rows at a time. A last odd row fills both lanes, and its own is stored last.
func addWide(count int) {
	columns := make([]X, count)
	for t := range columns {
		columns[t] = Param("columns")
		Scope(func() {
			LDRW(columns[t], columns[t].At(4*t))
			MUL(columns[t], columns[t], Param("stride"))
			ADD(columns[t], Param("c"), columns[t].Shifted(wideShift))
		})
	}
	a, rows, n := Param("a"), Param("rows"), Param("n")
	Repeat("rows", n, 2, func() {
		first, second := General(), General()
		LDRW(first, rows.At(0))
		SUBS(second, n, Imm(1))
		MOV(second, first)
		B(LE, "located")
		LDRW(second, rows.At(4))
		Label("located")
		LSL(first, first, wideShift)
		LSL(second, second, wideShift)
		sums, errs := D2.Vectors(count), D2.Vectors(count)
		// both visits the two places in each column, through vectors of whole numbers.
		both := func(visit func(t int, p, q X)) {
			for t, column := range columns {
				Scope(func() {
					p, q := General(), General()
					ADD(p, column, first)
					ADD(q, column, second)
					visit(t, p, q)
				})
			}
		}
		both(func(t int, p, q X) { unzip(sums[t], errs[t], D2.LoadVector(p.At(0)), D2.LoadVector(q.At(0))) })
		Scope(func() { addWideTerms(a, sums, errs) })
		both(func(t int, p, q X) {
			numbers := D2.Vectors(2)
			unzip(numbers[0], numbers[1], sums[t], errs[t])
			StoreVector(numbers[1], q.At(0))
			StoreVector(numbers[0], p.At(0))
		})
		Advance(Imm(2*VectorBytes), a)
		Advance(Imm(8), rows)
	})
}

// unzip turns two numbers into their high and their low parts, or back.
func unzip(even, odd, first, second V) {
	ZIP1(even, first, second)
	ZIP2(odd, first, second)
}

func addWideTerms(rows X, sums, errs []V) {
	a, b, aStride, bStride := General(), Param("b"), Param("aStride"), Param("bStride")
	bStep := Param("bStep")
	MOV(a, rows)
	Repeat("terms", Param("depth"), 1, func() {
		hi, lo, numbers, weights := D2.Vector(), D2.Vector(), load(D2, 2, a), General()
		unzip(hi, lo, numbers[0], numbers[1])
		MOV(weights, b)
		for t, sum := range sums {
			weight, next, part, kept := D2.LoadVector(weights.At(0)), D2.Vector(), D2.Vector(), D2.Vector()
			FMULBy(next, hi, weight.Element(0))
			FADD(next, sum, next)
			FSUB(part, sum, next)
			FADD(kept, next, part)
			FSUB(kept, sum, kept)
			VMOV(sum, next)
			FMLABy(part, hi, weight.Element(0))
			FMLABy(part, hi, weight.Element(1))
			FMLABy(part, lo, weight.Element(0))
			FADD(part, part, kept)
			FADD(errs[t], errs[t], part)
			ADD(weights, weights, bStride.Shifted(wideShift))
		}
		Advance(aStride.Shifted(wideShift), a)
		Advance(bStep.Shifted(wideShift), b)
	})
}
