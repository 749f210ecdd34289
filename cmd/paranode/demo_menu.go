package main

import (
	"context"
	"image/color"
	"reflect"
	"sync/atomic"
	"time"

	"paranode/cmd/paranode/internal/realm"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/examples/parallel"
)

// surveyInterval is short beside a takeover.
const surveyInterval = 200 * time.Millisecond

var roleLooks = map[realm.Role]struct {
	light color.NRGBA
	doing string
}{
	realm.Waiting:    {color.NRGBA{150, 150, 160, 255}, "is catching up with the "},
	realm.Hosting:    {color.NRGBA{90, 220, 120, 255}, "hosts the "},
	realm.StandingBy: {color.NRGBA{250, 205, 80, 255}, "keeps a copy of the "},
	realm.Off:        {color.NRGBA{240, 85, 75, 255}, "is off, and has left the "},
	realm.Playing:    {color.NRGBA{110, 170, 255, 255}, "is you, in the "},
	realm.Bot:        {color.NRGBA{110, 170, 255, 255}, "is a bot, in the "},
}

// meshMenu shows the demo's nodes in the window.
type meshMenu struct {
	realm atomic.Pointer[realm.Realm]
	page  atomic.Pointer[viewer.MenuPage]
}

func (m *meshMenu) forWindow() *viewer.Menu {
	// There is a button only once there is a realm.
	return &viewer.Menu{Title: "The mesh", Page: m.page.Load, Press: func() { m.realm.Load().Switch() }}
}

func (m *meshMenu) follow(ctx context.Context, r *realm.Realm) {
	m.realm.Store(r)
	for tick := time.Tick(surveyInterval); ; {
		if page := meshPage(r.Survey()); !reflect.DeepEqual(page, m.page.Load()) {
			m.page.Store(page)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

func meshPage(s realm.Survey) *viewer.MenuPage {
	page := &viewer.MenuPage{Button: "Switch the village's host off", Ready: s.Ready}
	for _, n := range s.Nodes {
		look := roleLooks[n.Role]
		row := viewer.MenuRow{Light: look.light, Name: n.Name, Detail: "…" + n.Peer[len(n.Peer)-6:] + "  " + look.doing + n.World}
		if n.World == "" {
			row.Detail += "world of a link"
		}
		page.Rows = append(page.Rows, row)
	}
	switch host := s.VillageHost(); {
	case host == "":
		page.Note = "No node runs the village's shared part just now. You can still walk about, and a node with a copy takes over in a few seconds."
	case s.Off:
		page.Note = "The standby has taken over, with the hens, the shop and all that was built. Walk about: nothing is missing."
	case host != parallel.Village:
		page.Note = "The village's own node is back and has copied the present state. It takes the village over again after half a minute."
	default:
		page.Note = "There is no server. Each world is signed with a key of its own, and hosted by one of these nodes. Pull the plug on one, and watch."
	}
	if s.Off {
		page.Button = "Switch the village's host on"
	}
	return page
}
