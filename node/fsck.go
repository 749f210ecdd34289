package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"paranode/assets"
	"paranode/node/internal/home"
	"paranode/node/internal/ledger"
	"paranode/npl"
)

// Checkup is the result of Fsck.
type Checkup struct {
	assets.Health
	// Worlds are the held releases that lacked something.
	Worlds []Mending `json:"worlds"`
	// Problems name each of the home's other files that is damaged, and say what to do.
	Problems []string `json:"problems"`
	// OK says that nothing is broken any more.
	OK bool `json:"ok"`
}

// Mending is what became of a release that lacked blocks. Its paths are of files, or
// of folders whose lists were lost, with "." for the top one.
type Mending struct {
	Name    string   `json:"name"`
	Release string   `json:"release"`
	Mended  []string `json:"mended"`
	Broken  []string `json:"broken"`
	// Advice says why some are broken still, and what to do.
	Advice string `json:"advice,omitempty"`
}

// Fsck reads every block, fetches again what the held releases lack, and checks the
// home's other files. What it finds broken is in its result, and is not an error.
func (n *Node) Fsck(ctx context.Context) (Checkup, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Checkup{}, err
	}
	defer done()
	n.cache.working.Lock()
	defer n.cache.working.Unlock()
	result := Checkup{Problems: CheckHome(n.home.Dir())}
	if result.Health, err = n.store.Verify(ctx); err != nil {
		result.Problems = append(result.Problems, err.Error())
	}
	held := slices.DeleteFunc(n.catalog.All(), func(ns home.Namespace) bool { return !ns.Held.Defined() })
	worlds := make([]Mending, len(held))
	var mending errgroup.Group
	mending.SetLimit(mendsAtOnce)
	for i, ns := range held {
		mending.Go(func() (err error) {
			worlds[i], err = n.mend(ctx, ns)
			return err
		})
	}
	if err := cmp.Or(mending.Wait(), ctx.Err()); err != nil {
		return Checkup{}, err
	}
	result.Worlds = slices.DeleteFunc(worlds, func(m Mending) bool { return len(m.Mended)+len(m.Broken) == 0 })
	result.OK = len(result.Problems) == 0 && !slices.ContainsFunc(result.Worlds, func(m Mending) bool { return len(m.Broken) > 0 })
	return result, nil
}

// mend fetches what the held release of a namespace lacks.
func (n *Node) mend(ctx context.Context, ns home.Namespace) (Mending, error) {
	lacked, err := n.store.Missing(ctx, ns.Held)
	if len(lacked) == 0 || err != nil {
		return Mending{}, err
	}
	cause := n.catalog.Refetch(ctx, ns.Held)
	broken, err := n.store.Missing(ctx, ns.Held)
	m := Mending{Release: ns.Held.String(), Broken: append([]string{}, broken...)}
	m.Mended = slices.DeleteFunc(lacked, func(path string) bool {
		_, still := slices.BinarySearch(broken, path)
		return still
	})
	if !npl.IsRelease(ns.ID) {
		m.Name = ns.ID
	}
	if len(broken) > 0 {
		m.Advice = n.advise(ns, cause)
	}
	return m, err
}

func (n *Node) advise(ns home.Namespace, cause error) string {
	why := assets.ErrUnavailable.Error()
	if cause != nil && !errors.Is(cause, assets.ErrUnavailable) {
		why = cause.Error()
	}
	if key, own := n.keyOf(ns.ID); own {
		return fmt.Sprintf("%s: publish it again: paranode publish %s", why, cmp.Or(key.Folder, "DIR"))
	}
	giveUp := "`paranode gc --all` drops it"
	if ns.Pinned {
		giveUp = "`paranode unpin` and " + giveUp
	}
	return why + ": run `paranode fsck` again when its publisher, or a node that pins it, is running; or else " + giveUp
}

// CheckHome names each damaged file of a home, other than its blocks, with what to do.
// It changes nothing and needs no node, so it serves for a home that cannot start one.
func CheckHome(dir string) []string {
	problems := []string{}
	for _, err := range home.Check(dir, ledger.Check) {
		problems = append(problems, err.Error())
	}
	return problems
}
