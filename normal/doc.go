// Package normal works with a multivariate normal law that is given by its mean and
// its covariance or precision, dense or sparse, and perhaps singular.
//
// [Law.Probability] gives the probability of a box or any polytope, as a logarithm
// that holds in far tails, with its standard error. [Law.Sample] draws from the law
// within a polytope, and [Law.On] puts it on any region for packages sample and volume.
//
// A probability is as a rule found by separation of variables on a randomly shifted
// lattice (Genz 1992), with minimax tilting (Botev 2017) or with a look ahead that
// expectation propagation fits (Minka 2001). Short trials choose among these. One near
// 1 comes from the union of the ways to fail (Owen, Maximov and Chertkov 2019). Where
// many more constraints bind than there are variables, package volume anneals instead.
package normal
