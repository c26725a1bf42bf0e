// Package terrain maps out a density that is not known to be log-concave.
//
// It gives the density coordinates in which its poles at flat walls are gone
// ([Ground.Terrain]), looks for its peaks ([Terrain.Peaks]) and, in up to three
// dimensions, covers it with boxes by interval branch and bound ([Terrain.Cells]).
//
// At a wall with slack s, a density that goes as s^(a−1) has the weight a, which is
// measured. The mass is finite only if a > 0. Walls that close a simplex become
// stick-breaking fractions, each the Beta quantile of a normal coordinate, so that a
// Dirichlet law becomes the standard normal one. Slacks are kept as logarithms, and
// where one is too small to be held in a point, the density is continued as the power
// law that it has just above. Where such walls leave poles over, as round a pentagon, the
// polytope is cut into sectors about its faces instead.
// [Ground.Straightened] also takes the neck out of a funnel.
package terrain
