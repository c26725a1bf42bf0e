// Package volume measures convex bodies, and integrates functions over them.
//
// [Polytope] gives the volume of a system of linear constraints and [Surface]
// its area, both within its affine hull and in its own units. [Body] takes a curved
// region, or any density. [BodyMean] averages a function over a region, rare values
// included, [Mean] averages one along any walk, and [Average.Integral] multiplies
// either mean by a volume. Every figure comes with a standard error.
//
// Volumes in high dimension overflow a float64, so they are kept as logarithms.
// The standard error of a logarithm is about the relative error of the volume.
package volume
