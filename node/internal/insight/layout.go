package insight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"paranode/assets"
	"paranode/npl"
)

// layout is where one release of a world puts its scripts. It is never changed.
type layout struct {
	release *assets.Release
	ns      *npl.Namespace
	// scripts has each group's, unloaded and in order of path.
	scripts map[string][]Neuron
	groupOf map[string]string
}

// open gives a world that the node knows, at its newest release.
func (s *Service) open(ctx context.Context, id string) (*world, *layout, error) {
	known, ok := s.cfg.Catalog.Get(id)
	s.mu.Lock()
	if !ok && s.worlds[id] == nil {
		s.mu.Unlock()
		return nil, nil, fmt.Errorf("this node knows no world %.80q: give one of the names that `overview` lists", id)
	}
	w := s.world(id)
	l := w.layout
	s.mu.Unlock()
	if l != nil && (npl.IsRelease(id) || l.release.Root() == known.Record.Release) {
		return w, l, nil
	}
	patience := answerTime
	if l != nil {
		patience = hostPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	newest, err := s.layOut(ctx, id)
	switch {
	case err != nil && l != nil: // the newest has yet to arrive
		return w, l, nil
	case err != nil:
		return nil, nil, fmt.Errorf("cannot read the release of %s: %w", id, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.layout = newest
	return w, newest, nil
}

func (s *Service) layOut(ctx context.Context, id string) (*layout, error) {
	edition, err := s.cfg.Catalog.Newest(ctx, id)
	if err != nil {
		return nil, err
	}
	l := &layout{release: edition.Release, scripts: map[string][]Neuron{}, groupOf: map[string]string{}}
	if l.ns, err = edition.Namespace(ctx); err != nil {
		return nil, err
	}
	files, err := l.release.Files(ctx)
	slices.SortFunc(files, func(a, b assets.Entry) int { return strings.Compare(a.Path, b.Path) })
	for _, file := range files {
		if !npl.IsScript(file.Path) {
			continue
		}
		group := l.ns.Manifest.GroupOf(file.Path)
		if l.groupOf[file.Path] = group; len(l.scripts[group]) < maxNeurons {
			l.scripts[group] = append(l.scripts[group], Neuron{Path: file.Path, Public: l.ns.Manifest.IsPublic(file.Path), Condition: Unloaded})
		}
	}
	return l, err
}

// check refuses a group that the release does not have.
func (l *layout) check(group string) error {
	names := []string{npl.PlayerGroup}
	for _, hosted := range l.ns.Manifest.Groups {
		names = append(names, hosted.Name)
	}
	if !slices.Contains(names, group) {
		return fmt.Errorf("the world has no group %.80q: it has %q", group, names)
	}
	return nil
}
