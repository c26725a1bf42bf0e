package fault

// The ways out that the library's messages offer. A message names no flag; the command
// finds these words in it, and adds its own.
const (
	CloseBounds = "close every infinite bound"
	Relax       = "relax them, to take them as continuous"
	AddAsEdit   = "add it as a constraint of your own"
	SetLimit    = "limit a variable instead"
)
