// Package anneal looks for maximum cuts, and for the ground states of Ising and
// QUBO problems, by simulated annealing (Kirkpatrick, Gelatt and Vecchi, Science
// 220, 1983): a move that adds Δ to the energy is made with probability
// min(1, exp(−Δ/T)), while T falls.
//
// Groups that heavy links make rigid become single spins, and spins with three links
// or fewer are solved for. A run then cools 64 replicas at once, one in each vector
// lane, between temperatures taken from the problem's weights, and now and then
// replaces the worse replicas with copies of the better.
// Where penalties dwarf the costs, it goes on with compound moves that lead from one
// allowed state to another. A search makes ever longer runs and keeps the best state
// of all. That state is not proved to be the best there is.
package anneal
