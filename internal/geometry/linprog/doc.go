// Package linprog answers the linear-programming questions about a body
// A x = b, l ≤ x ≤ u: its affine hull and a point inside, its centre, and why it is
// empty or unbounded.
//
// # Search
//
// Mehrotra's predictor-corrector method (SIAM J. Optim. 2, 1992) starts within the
// bounds and shrinks the residual of the rows. Either a full step lands strictly
// inside, which shows that no bound is pinned, or some bounds lose their slack as
// fast as the residual. The multipliers y then tend to a certificate. With z = Aᵀy,
// every point of the body has
//
//	Σ |z[j]| · (distance of x[j] from its bound) = yᵀb − Σ z[j] · bound[j],
//
// where the bound is l[j] if z[j] > 0 and u[j] if z[j] < 0. A right side of zero
// pins those bounds, and a negative one proves the body empty. The pinned variables
// are fixed and the search is repeated, which is facial reduction (Borwein and
// Wolkowicz, J. Austral. Math. Soc. A 30, 1981).
//
// # Proof
//
// The search only proposes. A variable is fixed when a combination of the rows
// proves it, entry by entry: each z[j] that must be zero has
//
//	|z[j]| ≤ ε · Σ |y[i] · A[i,j]|,
//
// and the right side cancels likewise. That is the componentwise backward error of
// Oettli and Prager (Numer. Math. 6, 1964): the proof is exact for data within a
// share ε of those given, with their zeros in place. No unit and no idle bound
// enters it. Elimination decides by the same measure which rows are dependent, and
// which variables they fix. Units affect only how soon a proof is found.
package linprog
