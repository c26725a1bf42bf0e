package polytope

import "math/big"

// System is a set of named linear constraints. Its body is the set of points
// that lie within every variable's bounds and meet every row.
type System struct {
	Name      string
	Variables []Variable
	Rows      []Row
	Objective Objective
	// Annotations describe the variables, in their order. There may be fewer, or
	// none; see [System.Annotation].
	Annotations []Annotation
	// Genes lists the genes that the model declares.
	Genes []Gene
	// Notes tell the user how a file was understood and which edits were made.
	Notes []string
	// KeepRoundOff has every coefficient taken as meant. Otherwise one at the level of
	// round-off beside its neighbours, in whatever units, is dropped with a note.
	KeepRoundOff bool

	// unedited is the system before its first edit, if it has had one.
	unedited *System
	// faceAsRow is the same optimal face with a row on the objective, if the last edit cut it out.
	faceAsRow *System
	// clip is the size at which an edit closed the infinite bounds, or zero.
	clip float64
}

// Variable is one coordinate with its bounds, either of which may be infinite.
type Variable struct {
	Name         string
	Lower, Upper float64
}

// Row is the constraint Lower ≤ Σ terms ≤ Upper. Equal limits make it an
// equality, and either may be infinite. The name may be empty.
type Row struct {
	Name         string
	Terms        []Term
	Lower, Upper float64
	// Exact may give the fractions that the row's numbers only approximate, by variable
	// or under [RowLimit]. They are then never taken for round-off, as whole numbers are not.
	Exact map[int]*big.Rat
}

// Term is a coefficient times a variable. Terms of one variable add up.
type Term struct {
	Variable    int // an index into System.Variables
	Coefficient float64
}

// Objective is the linear function that a model's author optimises. It has no
// effect on the body.
type Objective struct {
	Terms    []Term
	Constant float64
	Maximize bool
}
