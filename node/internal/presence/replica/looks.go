package replica

import "slices"

// looks are the latest short forms that have been shown one way on a link. Both ends
// keep them, so that a thing like another, or one that keeps passing a door, is shown
// by a number.
type looks struct {
	forms []Form
	next  int
}

func (k *looks) find(form Form) int { return slices.IndexFunc(k.forms, form.equal) }

func (k *looks) add(form Form) {
	switch {
	case len(form.Look) > maxKeptLook:
		return
	case len(k.forms) < maxKeptLooks:
		k.forms = append(k.forms, form)
	default:
		k.forms[k.next] = form
	}
	k.next = (k.next + 1) % maxKeptLooks
}
