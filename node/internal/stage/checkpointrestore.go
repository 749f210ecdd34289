package stage

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"paranode/node/internal/amount"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// Restore brings back the scene's records, before any script has run, and turns
// checkpoints on. The stage must be closed if it fails.
func (s *Stage) Restore(records iter.Seq2[string, []byte]) error {
	all, err := saved.Sort(records)
	s.saving = saving{
		pages: map[world.ID]*markPage{}, dirty: map[world.ID]*markPage{},
		gone: map[string]struct{}{}, busy: map[world.ID]struct{}{},
	}
	if err == nil && all != nil {
		err = s.rebuild(all)
	}
	switch {
	case errors.Is(err, saved.ErrNewer):
		return fmt.Errorf("cannot restore the scene: %w", err)
	case errors.Is(err, world.ErrNoRoom):
		return fmt.Errorf("cannot restore the scene: %w of %s: host it on a node that allows more", err, amount.Bytes(s.cfg.Memory))
	case err != nil:
		return fmt.Errorf("cannot restore the scene: %w: go back to an earlier state, or import one", err)
	}
	// What was lost may have used the next serials, and so may another start from these records.
	chance := rand.NewPCG(s.cfg.Seed, uint64(s.cfg.Presence.Start.UnixNano()))
	s.sharing.lastSerial += serialGap + chance.Uint64()%serialSpread
	s.saving.on, s.saving.header = true, s.header()
	if all != nil {
		s.saving.header.Node, s.saving.begun = all.Header.Node, true
	}
	return nil
}

// rebuilder is one Restore.
type rebuilder struct {
	*Stage
	*saved.Records
	// linked are the things whose records refer to others, or have them do something.
	linked []linkedThing
	// besides is the memory of what has been read and is not counted in the scene's.
	besides int64
	names   map[string]string
	// dropped names the first parts that cannot be restored, of so many.
	dropped      []string
	droppedCount int
}

type linkedThing struct {
	*thing
	controllers []saved.Controller
	motion      *saved.Motion
}

func (l linkedThing) weigh() int64 {
	points := 2 * (len(l.motion.Waypoints) + len(l.motion.Habits))
	for _, c := range l.controllers {
		points += len(c.Points)
	}
	return pointBytes * int64(points)
}

func (s *Stage) rebuild(all *saved.Records) error {
	// No script has seen the ghosts that came early, whose IDs may be wanted.
	var early []replica.ID
	for _, t := range slices.SortedFunc(maps.Values(s.sharing.things), olderThing) {
		early = append(early, t.shared().id)
		s.dropGhost(t)
	}
	s.keepTime()
	s.scene.SkipIDs(all.Header.LastID + idGap)
	s.sharing.lastSerial, s.restored = all.Header.LastSerial, newRestored(s.now)
	b := &rebuilder{Stage: s, Records: all, names: map[string]string{}}
	for _, step := range []func() error{b.makeObjects, b.makeFields, b.link, b.promiseIDs, b.stockShelf, b.restoreSettings} {
		if err := step(); err != nil {
			return err
		}
	}
	s.saving.on, s.used = true, s.used || len(all.Objects) > 0
	s.resumeLoans()
	for _, id := range early {
		s.reformGhost(id)
	}
	if b.droppedCount > 0 {
		if more := b.droppedCount - len(b.dropped); more > 0 {
			b.dropped = append(b.dropped, fmt.Sprintf("and %d more", more))
		}
		s.sharingNotice("the scene was restored without " + strings.Join(b.dropped, ", ") +
			": use a function that a top level defines, a neuron's address, or a scene's file")
	}
	return nil
}

func (b *rebuilder) makeObjects() error {
	for _, id := range slices.Sorted(maps.Keys(b.Objects)) {
		motion, err := b.Motion(id)
		if err != nil {
			return saved.ErrorIn(saved.KeyOf(saved.MotionKey, id), err)
		}
		r, err := b.Object(id, handlerEvents[1:])
		if err == nil {
			err = b.makeObject(id, r, motion)
		}
		if err = cmp.Or(err, b.overflow()); err != nil {
			return saved.ErrorIn(saved.KeyOf(saved.ObjectKey, id), err)
		}
	}
	if len(b.Motions) != len(b.Objects) {
		return errors.New("it has the motion of an object that is missing")
	}
	return nil
}

// overflow allows for the working state that a full scene goes on taking.
func (b *rebuilder) overflow() error {
	switch {
	case b.scene.Bytes()+b.besides-b.cfg.Memory > b.cfg.Memory/overdraftShare:
		return world.ErrNoRoom
	case b.scene.Work() > maxRestoreWork+objectRestoreWork*int64(len(b.Objects)):
		return errors.New("too many objects are in one place")
	}
	return nil
}

// intern gives one copy of the name of a file that many records have.
func (b *rebuilder) intern(name string) string {
	if _, known := b.names[name]; !known {
		b.names[name], b.besides = name, b.besides+nameBytes+int64(len(name))
	}
	return b.names[name]
}
