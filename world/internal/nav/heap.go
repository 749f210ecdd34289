package nav

// heap gives the entry of least rank first. A node may be in it many times.
type heap []entry

type entry struct {
	rank float64
	node int32
}

func (h *heap) push(e entry) {
	list := append(*h, e)
	at := len(list) - 1
	for ; at > 0 && e.rank < list[(at-1)/2].rank; at = (at - 1) / 2 {
		list[at] = list[(at-1)/2]
	}
	list[at], *h = e, list
}

func (h *heap) pop() entry {
	list, last := *h, len(*h)-1
	top, e, at := list[0], list[last], 0
	for child := 1; child < last; at, child = child, 2*child+1 {
		if child+1 < last && list[child+1].rank < list[child].rank {
			child++
		}
		if list[child].rank >= e.rank {
			break
		}
		list[at] = list[child]
	}
	list[at], *h = e, list[:last]
	return top
}
