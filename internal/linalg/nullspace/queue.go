package nullspace

// queue holds numbered items by small whole keys, as pivoting rules need them.
// Among items of one key, the last to be set comes first.
type queue struct {
	// Each key has a ring of items. The entries after the items' are the rings' heads.
	next, previous []int32
	key            []int
	least          int
}

// newQueue returns an empty queue for items below n with keys from 0 to maxKey.
func newQueue(n, maxKey int) *queue {
	size := n + maxKey + 1
	q := &queue{next: make([]int32, size), previous: make([]int32, size), key: make([]int, n)}
	for i := range size {
		q.next[i], q.previous[i] = int32(i), int32(i)
	}
	return q
}

// set adds an item, or changes its key.
func (q *queue) set(item, key int) {
	q.remove(item)
	head := len(q.key) + key
	q.next[item], q.previous[item] = q.next[head], int32(head)
	q.previous[q.next[head]], q.next[head] = int32(item), int32(item)
	q.key[item], q.least = key, min(q.least, key)
}

// popLeast removes and returns an item of the least key. There must be one.
func (q *queue) popLeast() int {
	for int(q.next[len(q.key)+q.least]) >= len(q.key) {
		q.least++
	}
	item := int(q.next[len(q.key)+q.least])
	q.remove(item)
	return item
}

func (q *queue) remove(item int) {
	before, after := q.previous[item], q.next[item]
	q.next[before], q.previous[after] = after, before
	q.next[item], q.previous[item] = int32(item), int32(item)
}
