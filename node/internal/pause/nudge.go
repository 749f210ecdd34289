package pause

// Nudge ends a wait on a channel of one slot. It never blocks, and several before the
// wait count as one.
func Nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
