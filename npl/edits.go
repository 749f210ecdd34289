package npl

// EditsFile is the script in which the editor saves its work. If a namespace has it, each
// of its groups loads it as a library before anything else.
const EditsFile = "edits.npl"

// unloadedEdits gives the stored path of a release's EditsFile, if that has yet to run.
func (g *Group) unloadedEdits(ns *Namespace) (path string, found bool) {
	path, err := ns.Script(g.ctx, EditsFile)
	n := g.neurons[path]
	return path, err == nil && (n == nil || n.state == unloaded)
}

// loadEdits runs the file as if nothing had run before it, and leaves that so for the next.
func (g *Group) loadEdits() {
	path, found := g.unloadedEdits(g.cfg.Namespace)
	if !found {
		return
	}
	n, last := g.neuronAt(g.cfg.Namespace, path), g.lastRun
	n.library, g.lastRun = true, nil
	g.load(n)
	g.lastRun = last
}
