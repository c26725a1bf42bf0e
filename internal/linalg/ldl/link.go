package ldl

import (
	"slices"

	"github.com/carom-mc/carom/internal/simd"
)

// stripWidth columns of a supernode are one task, and fit the second-level cache.
const stripWidth = 32

// piece is the part of a source, which is a column of A or a supernode, whose rows
// from..to are columns of one later supernode.
type piece struct {
	source, target int32 // the columns of A are numbered first
	from, to       int32
	places         int // where the places in the target of its rows, from the first on, are listed
}

// strip is a run of a supernode's columns, with all that others add to them.
type strip struct {
	from, to int
	terms    []term
	links    []link
	// done is closed when the strip is finished. It is nil unless threads wait for it.
	done chan struct{}
}

// term is the product of two entries of a short column of A. A flat list of them
// has no branch that the processor could guess wrong.
type term struct{ place, entry, weighted int32 }

// shortColumn is the most entries that are taken as terms.
const shortColumn = 9

// link is the product that one source adds to a strip.
type link struct {
	entry, places                int
	rows, columns, depth, stride int32
	node                         int32 // the source, if it is a supernode, or negative
}

// rowsOf returns the rows of a source, and the first that lies in a later supernode.
func (f *Factor) rowsOf(source int32) (rows []int32, first int) {
	if k := int(source) - f.columns.Rows(); k >= 0 {
		return f.nodes[k].rows, f.nodes[k].width
	}
	return f.columns.Neighbours(int(source)), 0
}

// cut returns the pieces of all sources in order, and the length of their lists of places.
func (f *Factor) cut() (pieces []piece, places int) {
	pieces = make([]piece, 0, f.columns.Entries()+4*len(f.nodes))
	for source := range int32(f.columns.Rows() + len(f.nodes)) {
		rows, from := f.rowsOf(source)
		for to := from; from < len(rows); from = to {
			target := f.owner[rows[from]]
			for to < len(rows) && f.owner[rows[to]] == target {
				to++
			}
			pieces = append(pieces, piece{source, target, int32(from), int32(to), places})
			places += len(rows) - from
		}
	}
	return pieces, places
}

// connect works out once where each product goes.
func (f *Factor) connect() {
	pieces, places := f.cut()
	f.places = simd.MakeAligned[int32](places)
	starts := make([]int, len(f.nodes)+2)
	for k, p := range pieces {
		starts[p.target+2]++
		if node := int(p.source) - f.columns.Rows(); node >= 0 {
			f.nodes[node].pieces = pieces[k-len(f.nodes[node].pieces) : k+1]
		}
	}
	for k := range f.nodes {
		starts[k+2] += starts[k+1]
	}
	byTarget := make([]piece, len(pieces))
	for _, p := range pieces {
		byTarget[starts[p.target+1]] = p
		starts[p.target+1]++
	}
	place, strips := make([]int32, len(f.order)), make([]strip, 0, len(f.nodes)+len(f.order)/stripWidth)
	terms, links := f.room(pieces)
	for k := range f.nodes {
		node, own := &f.nodes[k], byTarget[starts[k]:starts[k+1]]
		for p, row := range node.rows {
			place[row] = int32(p)
		}
		for _, p := range own {
			rows, _ := f.rowsOf(p.source)
			for i, row := range rows[p.from:] {
				f.places[p.places+i] = place[row]
			}
		}
		for from := 0; from < node.width; from += stripWidth {
			s := strip{from: from, to: min(from+stripWidth, node.width), terms: terms, links: links}
			f.link(&s, own, len(node.rows))
			strips, terms, links = append(strips, s), s.terms[len(s.terms):], s.links[len(s.links):]
			node.strips = strips[len(strips)-1-from/stripWidth:]
		}
		node.columns = slices.DeleteFunc(own, func(p piece) bool { return p.from > 0 })
	}
}

// room returns empty lists that can hold all the terms and links.
func (f *Factor) room(pieces []piece) ([]term, []link) {
	terms, links := 0, 0
	for _, p := range pieces {
		rows, _ := f.rowsOf(p.source)
		if columns := int(p.to - p.from); int(p.source) < f.columns.Rows() && len(rows) <= shortColumn {
			terms += columns*(len(rows)-int(p.from)) - columns*(columns-1)/2
		} else {
			links += min(columns, len(f.nodes[p.target].rows)/stripWidth+1)
		}
	}
	return make([]term, 0, terms), make([]link, 0, links)
}

// link lists the products that some pieces add to a strip of their target.
func (f *Factor) link(s *strip, pieces []piece, height int) {
	from, to := int32(s.from), int32(s.to)
	for _, p := range pieces {
		targets := f.places[p.places:][:p.to-p.from]
		skipped, end := 0, len(targets)
		if targets[0] < from || targets[end-1] >= to {
			skipped, _ = slices.BinarySearch(targets, from)
			if end, _ = slices.BinarySearch(targets, to); end == skipped {
				continue
			}
		}
		rows, _ := f.rowsOf(p.source)
		first := int(p.from) + skipped
		l := link{
			places: p.places + skipped, rows: int32(len(rows) - first), columns: int32(end - skipped),
			depth: 1, stride: int32(len(rows)), node: p.source - int32(f.columns.Rows()),
		}
		if l.node < 0 {
			l.entry = f.columns.Start[p.source] + first
		} else {
			l.entry, l.depth = f.nodes[l.node].offset+first, int32(f.nodes[l.node].width)
		}
		if l.node >= 0 || len(rows) > shortColumn {
			s.links = append(s.links, l)
			continue
		}
		places := f.places[l.places:][:l.rows]
		for t, column := range places[:l.columns] {
			for i := t; i < len(places); i++ {
				s.terms = append(s.terms, term{(column-from)*int32(height) + places[i], int32(l.entry + i), int32(l.entry + t)})
			}
		}
	}
}
