package runner

// milestone is the group's last that a checkpoint has, and that checkpoint.
type milestone struct{ number, index uint64 }

// secure tells the group when its milestone is safe, and says whether it has a newer one.
func (r *Runner) secure(safe uint64) (due bool) {
	if safe >= r.milestone.index {
		r.group.Secure(r.milestone.number)
	}
	return r.group.Milestone() != r.milestone.number
}

// fileMilestone follows a checkpoint.
func (r *Runner) fileMilestone() {
	if number := r.group.Milestone(); number != r.milestone.number {
		r.milestone = milestone{number, r.last.index}
	}
}

// InTransit says that neurons' state is on its way to or from the group.
func (r *Runner) InTransit() (moving bool) {
	r.ask(r.reloads, func() { moving = r.group.InTransit() })
	return moving
}
