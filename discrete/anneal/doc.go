// Spins with three links or fewer are first solved for. A run then cools 64 replicas
// at once, one in each vector lane, between temperatures taken from the problem's
// weights, and now and then replaces the worse replicas with copies of the better.
// Where penalties dwarf the costs, it goes on with compound moves that lead from one
// allowed state to another. A search makes ever longer runs and keeps the best state
// of all. That state is not proved to be the best there is.
package anneal
