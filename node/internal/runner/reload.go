package runner

import (
	"errors"

	"paranode/npl"
)

// Release is what a group switches to.
type Release struct {
	Namespace *npl.Namespace
	// Groups are the world's hosted groups, as presence.Config has them.
	Groups []string
	// Main is activated with the reason "reload", unless it is empty.
	Main    string
	Durable bool
	// Switched, unless nil, is called on the group's goroutine once it has switched, and
	// before any checkpoint of the new release.
	Switched func()
}

// ErrStopped says that the group has stopped.
var ErrStopped = errors.New("the group has stopped")

// Reload switches to a release between two slices, and waits for that, which is not before
// the group has been restored. If it fails, the old one runs on.
func (r *Runner) Reload(to Release) error {
	err := r.findMain(to.Namespace, to.Main)
	if err == nil && !r.ask(r.reloads, func() { err = r.reload(to) }) || err != nil && r.ctx.Err() != nil {
		return ErrStopped
	}
	return err
}

func (r *Runner) reload(to Release) error {
	if err := r.stage.Reload(to.Namespace); err != nil {
		return err
	}
	r.stage.Member().SetGroups(to.Groups)
	if r.journal != nil {
		r.box.Keep(to.Durable)
	}
	if to.Switched != nil {
		to.Switched()
	}
	if to.Main == "" {
		return nil
	}
	return r.group.Start(to.Main, "reload")
}

// findMain fails if a release lacks its main neuron, while nothing has changed yet.
func (r *Runner) findMain(ns *npl.Namespace, main string) (err error) {
	if main != "" {
		_, err = ns.Script(r.ctx, main)
	}
	return err
}
