// Package sweep plans and runs the sweeps of coordinate hit-and-run (Smith, 1984),
// with one chain in each vector lane.
//
// A move along line u finds the chord a ≤ t ≤ b on which y + t·u stays inside, and
// takes t = a + b + j·(b − a)·U(−1, 1), folded back at the chord's ends. That is a
// mirror image with noise, as in Adler's over-relaxation (1981), and it is
// symmetric. Under a density the chord is first cut to a random slice (Neal, 2003).
// Each move keeps the law, and so does any fixed list of moves along lines that
// span the body.
//
// The list is free, and decides the speed. A [Mix] holds the lines and how often to
// visit each, and [Tune] finds a good one. A [Plan] runs a mix in double precision
// and a [SinglePlan] in single. [Tempered] and [NewTolledPlan] serve volumes.
package sweep
