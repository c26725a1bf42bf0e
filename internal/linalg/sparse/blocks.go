package sparse

// Blocks splits the columns into the sets that rows join, each in ascending order.
func (a *Matrix) Blocks() [][]int {
	parent := All(a.Columns())
	root := func(j int) int {
		for parent[j] != j {
			parent[j], j = parent[parent[j]], parent[parent[j]]
		}
		return j
	}
	for i := range a.Rows() {
		columns, _ := a.Row(i)
		for _, j := range columns {
			first, other := root(int(columns[0])), root(int(j))
			parent[max(first, other)] = min(first, other)
		}
	}
	var blocks [][]int
	number := make([]int, len(parent))
	for j := range parent {
		if root(j) == j {
			number[j], blocks = len(blocks), append(blocks, nil)
		}
		blocks[number[root(j)]] = append(blocks[number[root(j)]], j)
	}
	return blocks
}
