package stage

import "paranode/world"

// pageSize makes a page fill a size class of the allocator.
const pageSize = 64

// roll finds things by ID. IDs are given out in order, so pages of them cost a
// word for each, where a map would take four or five.
type roll map[world.ID]*[pageSize]*thing

func (r roll) get(id world.ID) *thing {
	if page := r[id/pageSize]; page != nil {
		return page[id%pageSize]
	}
	return nil
}

// cost is the bytes that adding an ID would take.
func (r roll) cost(id world.ID) int64 {
	if r[id/pageSize] == nil {
		return pageBytes
	}
	return 0
}

func (r roll) add(id world.ID, t *thing) {
	if r[id/pageSize] == nil {
		r[id/pageSize] = new([pageSize]*thing)
	}
	r[id/pageSize][id%pageSize] = t
}

// remove gives the bytes that it freed.
func (r roll) remove(id world.ID) int64 {
	page := r[id/pageSize]
	if page[id%pageSize] = nil; *page == [pageSize]*thing{} {
		delete(r, id/pageSize)
	}
	return r.cost(id)
}
