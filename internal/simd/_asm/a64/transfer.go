package a64

import (
	"fmt"
	"math"
	"strings"
)

// Load fills an even number of vectors from the address in base, in pairs.
func Load(dst []V, base X) {
	for i := 0; i < len(dst); i += 2 {
		emit("FLDPQ", base.At(i*VectorBytes), pair(dst[i].float(), dst[i+1].float()))
	}
}

// Store is the reverse of [Load].
func Store(src []V, base X) {
	for i := 0; i < len(src); i += 2 {
		emit("FSTPQ", pair(src[i].float(), src[i+1].float()), base.At(i*VectorBytes))
	}
}

// LoadVector loads a new vector.
func (s Shape) LoadVector(src Mem) V {
	v := s.Vector()
	emit("FMOVQ", src, v.float())
	return v
}

// StoreVector stores one vector.
func StoreVector(src V, dst Mem) { emit("FMOVQ", src.float(), dst) }

// LoadScalar loads one number into a new register.
func (s Shape) LoadScalar(src Mem) Element {
	v := s.Vector()
	emit(s.scalarMove(), src, v.float())
	return v.Element(0)
}

// StoreScalar stores the first element of a vector.
func StoreScalar(src V, dst Mem) { emit(src.shape.scalarMove(), src.float(), dst) }

// FMOV copies the low 64 bits of a vector.
func FMOV(dst X, src V) { emit("FMOVD", src.float(), dst) }

func (s Shape) scalarMove() string { return "FMOV" + strings.ToUpper(s.letter()) }

// Broadcast returns a new vector with one number from memory in every element.
func (s Shape) Broadcast(src Mem) V {
	scalar := s.LoadScalar(src)
	DUP(scalar.of, scalar)
	return scalar.of
}

// Integers returns a new vector of the given elements, repeated to fill it.
func (s Shape) Integers(elements ...uint64) V {
	var halves [2]uint64
	for i := range 8 * VectorBytes / int(s) {
		bit := i * int(s)
		halves[bit/64] |= elements[i%len(elements)] << (bit % 64)
	}
	v := s.Vector()
	emit("VMOVQ", fmt.Sprintf("$%#016x, $%#016x, V%d", halves[0], halves[1], v.number))
	return v
}

// Constant returns a new vector with a floating-point value in every element.
func (s Shape) Constant(value float64) V {
	if s == S4 {
		return s.Integers(uint64(math.Float32bits(float32(value))))
	}
	return s.Integers(math.Float64bits(value))
}

// Copies returns n new vectors that equal src.
func Copies(src V, n int) []V {
	copies := src.shape.Vectors(n)
	for _, v := range copies {
		VMOV(v, src)
	}
	return copies
}

// Zeros returns n new vectors of zeros.
func (s Shape) Zeros(n int) []V {
	zeros := s.Vectors(n)
	for _, v := range zeros {
		word(0x6f00e400, v, "movi %v, #0", v.As(D2))
	}
	return zeros
}
