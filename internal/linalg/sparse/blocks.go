package sparse

// BlockLabels gives each column the least of those that the listed rows join it to.
func (a *Matrix) BlockLabels(rows []int) []int32 {
	labels := make([]int32, a.Columns())
	for j := range labels {
		labels[j] = int32(j)
	}
	root := func(j int32) int32 {
		for labels[j] != j {
			labels[j], j = labels[labels[j]], labels[labels[j]]
		}
		return j
	}
	for _, i := range rows {
		columns, _ := a.Row(i)
		for _, j := range columns {
			first, other := root(columns[0]), root(j)
			labels[max(first, other)] = min(first, other)
		}
	}
	for j := range labels {
		labels[j] = root(int32(j))
	}
	return labels
}

// Blocks splits the columns into the sets that rows join, each in ascending order.
func (a *Matrix) Blocks() (blocks [][]int) {
	number := make([]int, a.Columns())
	for j, label := range a.BlockLabels(All(a.Rows())) {
		if int(label) == j {
			number[j], blocks = len(blocks), append(blocks, nil)
		}
		blocks[number[label]] = append(blocks[number[label]], j)
	}
	return blocks
}
