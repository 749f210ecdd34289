package node

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"paranode/node/internal/runner"
	"paranode/npl"
)

// orphan is a neuron whose state in a hosted group the next release has no place for.
type orphan struct {
	path, group string
	// why says what has become of it, and gone that its file has and its group has not.
	why  string
	gone bool
	// assumed says that this node has no records of the group.
	assumed bool
}

// releaseStep is the step from one release to the next.
type releaseStep struct {
	old, next *draft
	// stateful lists the neurons with state of each group that this node has records of.
	stateful map[string][]string
}

// loses says why a group's state of a neuron would have no place, or is "".
func (s releaseStep) loses(ctx context.Context, group, path string) (why string, gone bool) {
	now := s.next.ns.Manifest.GroupOf(path)
	switch {
	case !s.next.hasGroup(group) && s.next.has(ctx, path) && now != npl.PlayerGroup:
		return "its group is gone: leave that in, with files = [], for the state to follow", false
	case !s.next.hasGroup(group):
		return "its group is gone", false
	case !s.next.has(ctx, path):
		return "its file is gone", true
	case now == group || s.old.ns.Manifest.GroupOf(path) != group: // a library may be in any
		return "", false
	case now == npl.PlayerGroup:
		return "it moves to the players' nodes", false
	}
	if _, told := s.next.ns.Manifest.FateOf(path); !told {
		return "", false // its state follows it
	}
	return fmt.Sprintf("it moves to group %q", now), false
}

// orphans looks at the groups' records only if any neuron has gone or moved.
func (n *Node) orphans(ctx context.Context, name string, s *releaseStep) (found []orphan) {
	if len(s.old.ns.Manifest.Groups) == 0 {
		return nil
	}
	scripts := s.old.scripts(ctx)
	if !slices.ContainsFunc(scripts, func(path string) bool {
		return !s.next.has(ctx, path) || s.old.ns.Manifest.GroupOf(path) != s.next.ns.Manifest.GroupOf(path)
	}) && !slices.ContainsFunc(s.old.ns.Manifest.Groups, func(g npl.HostedGroup) bool { return !s.next.hasGroup(g.Name) }) {
		return nil
	}
	s.stateful = map[string][]string{}
	for _, group := range s.old.ns.Manifest.Groups {
		stateful, known := n.statefulNeurons(name, group)
		s.stateful[group.Name] = stateful
		for _, path := range scripts {
			if _, has := slices.BinarySearch(stateful, path); !has && (known || s.old.ns.Manifest.GroupOf(path) != group.Name) {
				continue
			}
			if why, gone := s.loses(ctx, group.Name, path); why != "" {
				found = append(found, orphan{path, group.Name, why, gone, !known})
			}
		}
	}
	return found
}

// statefulNeurons gives them sorted, if this node's records of the group are current:
// those of a pinned group that has moved away are not.
func (n *Node) statefulNeurons(name string, group npl.HostedGroup) (paths []string, known bool) {
	state, err := n.groupState(name, group.Name)
	if err == nil {
		paths, err = npl.Stateful(state.Records.Under(runner.NeuronRecords))
	}
	host, _ := n.hosts.Host(name, group.Name)
	if err != nil || host != n.transport.Host.ID() && (!group.Roaming || len(state.Records) == 0) {
		return nil, false
	}
	slices.Sort(paths)
	return paths, true
}

// checkOrphans refuses a release that would leave state behind without saying so.
func (n *Node) checkOrphans(ctx context.Context, name string, old, next *draft) error {
	step := &releaseStep{old: old, next: next}
	var untold []orphan
	testators := map[[2]string]string{}
	for _, o := range n.orphans(ctx, name, step) {
		fate, told := next.ns.Manifest.FateOf(o.path)
		if !told {
			untold = append(untold, o)
		}
		if fate.Heir == "" {
			continue
		}
		heir, _ := next.ns.Script(ctx, fate.Heir) // the manifest's check has found it
		if why := step.barsHeir(ctx, o, heir, testators[[2]string{o.group, heir}]); why != "" {
			return &npl.Fault{Path: npl.ManifestFile, Line: fate.Line, Message: fmt.Sprintf(
				`state: %s cannot take the state of %s: %s: write "keep" or "drop" instead`, heir, o.path, why)}
		}
		testators[[2]string{o.group, heir}] = o.path
	}
	if len(untold) == 0 {
		return nil
	}
	return step.explain(ctx, untold)
}

// barsHeir says why a neuron cannot take an orphan's state, or is "". rival is another
// whose state it is to take.
func (s releaseStep) barsHeir(ctx context.Context, o orphan, heir, rival string) string {
	member := s.old.ns.Manifest.GroupOf(o.path) == o.group
	switch {
	case !s.next.hasGroup(o.group) || member && s.next.ns.Manifest.GroupOf(heir) != o.group:
		return fmt.Sprintf("it is not in group %q, and state cannot leave its group", o.group)
	case rival != "":
		return "it takes that of " + rival
	case s.old.has(ctx, heir) && slices.Contains(s.stateful[o.group], heir):
		return "it has state of its own"
	}
	return ""
}

var stateHeader = regexp.MustCompile(`(?m)^\s*\[\s*state\s*\]`)

// explain gives the lines that the manifest lacks.
func (s releaseStep) explain(ctx context.Context, untold []orphan) error {
	var text, lines strings.Builder
	text.WriteString("cannot publish: state would be left with no neuron:\n")
	heirs, said := s.likelyHeirs(ctx, untold), map[string]bool{}
	for _, o := range untold {
		has := "has state"
		if o.assumed {
			has = "may have state"
		}
		fmt.Fprintf(&text, "  %s %s in group %q, and %s\n", o.path, has, o.group, o.why)
		if !said[o.path] {
			said[o.path] = true
			fmt.Fprintf(&lines, "%q = %q\n", o.path, cmp.Or(heirs[o.path], "keep"))
		}
	}
	place := "at the end of " + npl.ManifestFile + ":\n\n[state]"
	if manifest, _ := s.next.release.ReadFile(ctx, npl.ManifestFile, maxComparedBytes); stateHeader.Match(manifest) {
		place = "under [state] in " + npl.ManifestFile + ":\n"
	}
	return fmt.Errorf("%sSay what becomes of it, %s\n%s\n"+ //nolint:staticcheck // it ends with a sentence
		`A path in the same group takes the state over, "keep" leaves it for when the neuron is back, and "drop" forgets it.`,
		&text, place, &lines)
}
