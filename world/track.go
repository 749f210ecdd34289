package world

import "slices"

// Entered reports whether the object is part of the scene.
func (o *Object) Entered() bool { return o.is(entered) }

// Track says whether Stirred is to list the object. Its riders count as stirred,
// since those who describe them may now say more or less of their seats.
func (o *Object) Track(on bool) {
	o.set(tracked, on)
	for _, rider := range o.riders() {
		rider.stir()
	}
}

func (o *Object) stir() {
	if o.flags&(tracked|stirred) == tracked {
		o.flags |= stirred
		o.scene.stirred = append(o.scene.stirred, o)
	}
}

// Stirred visits the tracked objects that have entered, moved, turned, changed seats
// or been given another Course since the last call. visit must not change the scene.
func (s *Scene) Stirred(visit func(*Object)) {
	for _, o := range s.stirred {
		if o.set(stirred, false); o.is(tracked) && !o.is(deleted) {
			visit(o)
		}
	}
	s.stirred = shrunk(slices.Delete(s.stirred, 0, len(s.stirred)))
}
