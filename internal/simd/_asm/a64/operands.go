package a64

import (
	"fmt"
	"log"
)

// Go reserves R18 and R27 to R30, and its linker may use R16 and R17.
const generalCount, vectorCount = 16, 32

// VectorBytes is the size of a vector register.
const VectorBytes = 16

// used counts the registers that are allocated.
var used struct{ general, vector int }

// Scope runs body, and frees the registers that it allocates.
func Scope(body func()) {
	before := used
	body()
	used = before
}

func allocate(count *int, limit int) int {
	if *count == limit {
		log.Panicf("all %d registers are in use", limit)
	}
	*count++
	return *count - 1
}

// X is a general register.
type X int

// General allocates a general register.
func General() X { return X(allocate(&used.general, generalCount)) }

func (x X) String() string { return fmt.Sprintf("R%d", int(x)) }

// Mem is a place in memory.
type Mem string

// At returns the place that is a number of bytes past the address in x.
func (x X) At(offset int) Mem { return Mem(fmt.Sprintf("%d(%v)", offset, x)) }

// Plus returns the place at the sum of two registers.
func (x X) Plus(offset X) Mem { return Mem(fmt.Sprintf("(%v)(%v)", x, offset)) }

// Integer is the last operand of integer arithmetic: an [X], or one of the below.
type Integer interface{ integer() }

type expression string

func (X) integer()          {}
func (expression) integer() {}

// Imm is a constant.
func Imm(value int) Integer { return expression(fmt.Sprintf("$%d", value)) }

// Shifted is x shifted to the left.
func (x X) Shifted(bits int) Integer { return expression(fmt.Sprintf("%v<<%d", x, bits)) }

// Shape is the number of bits in each element of a vector.
type Shape int

// The shapes: sixteen bytes, eight halves, four singles and two doubles.
const (
	b16 Shape = 8
	H8  Shape = 16
	S4  Shape = 32
	D2  Shape = 64
)

// Vector allocates a vector register.
func (s Shape) Vector() V { return V{allocate(&used.vector, vectorCount), s} }

// Vectors allocates n vector registers.
func (s Shape) Vectors(n int) []V {
	vectors := make([]V, n)
	for i := range vectors {
		vectors[i] = s.Vector()
	}
	return vectors
}

func (s Shape) letter() string { return map[Shape]string{b16: "b", H8: "h", S4: "s", D2: "d"}[s] }

// V is a vector register, seen in one shape.
type V struct {
	number int
	shape  Shape
}

// As returns the same register in another shape.
func (v V) As(shape Shape) V { return V{v.number, shape} }

func (v V) String() string {
	return fmt.Sprintf("v%d.%d%s", v.number, 8*VectorBytes/v.shape, v.shape.letter())
}

// float is the name that Go's loads and stores know the register by.
func (v V) float() string { return fmt.Sprintf("F%d", v.number) }

// Element is one element of a vector.
type Element struct {
	of    V
	index int
}

// Element returns an element, counted from the low end.
func (v V) Element(index int) Element { return Element{v, index} }

func (e Element) String() string {
	return fmt.Sprintf("v%d.%s[%d]", e.of.number, e.of.shape.letter(), e.index)
}
