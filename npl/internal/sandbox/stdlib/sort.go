package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

// sorter is a quicksort on the median of three. That is the reference's method,
// so items that compare equal end in the same order as they do there. It works
// in the table itself, which the order function is free to disturb.
type sorter struct {
	t     *thread
	list  *lua.LTable
	order *lua.LFunction
}

func sort(t *thread) int {
	s := sorter{t: t, list: t.CheckTable(1)}
	if !t.Absent(2) {
		s.order = t.CheckFunction(2)
	}
	s.sort(1, t.Len(s.list))
	return 0
}

func (s *sorter) at(i int) lua.LValue { return s.t.Item(s.list, i) }

func (s *sorter) less(a, b lua.LValue) bool {
	if s.t.Spend(2); s.order == nil {
		return s.t.Less(a, b, false)
	}
	return lua.LVAsBool(s.t.Apply(s.order, a, b))
}

func (s *sorter) swap(i, j int) {
	a, b := s.at(i), s.at(j)
	s.t.MoveItem(s.list, i, b)
	s.t.MoveItem(s.list, j, a)
}

// arrange puts two items in order, and reports whether they were not.
func (s *sorter) arrange(i, j int) bool {
	reversed := s.less(s.at(j), s.at(i))
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

func (s *sorter) sort(low, high int) {
	for low < high {
		middle := low + (high-low)/2
		if s.arrange(low, high); middle > low && !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low < 3 {
			return
		}
		// Recursion on the smaller side only keeps Go's stack shallow.
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

// partition splits the items around the one at middle, and returns its place.
func (s *sorter) partition(low, middle, high int) int {
	pivot, parked := s.at(middle), high-1
	s.t.L.Push(pivot) // where the census can see it
	s.swap(middle, parked)
	for up, down := low+1, parked-1; ; up, down = up+1, down-1 {
		for ; s.less(s.at(up), pivot); up++ {
			s.check(up <= high)
		}
		for ; s.less(pivot, s.at(down)); down-- {
			s.check(down >= low)
		}
		if down < up {
			s.swap(parked, up)
			s.t.L.Pop(1)
			return up
		}
		s.swap(up, down)
	}
}

func (s *sorter) check(inRange bool) {
	if !inRange {
		s.t.Fail("invalid order function for sorting")
	}
}
