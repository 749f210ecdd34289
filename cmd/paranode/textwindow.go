package main

import (
	"cmp"
	"image/color"
	"slices"

	"paranode/cmd/paranode/internal/viewer"
	"paranode/node"
)

// maxUnread lines wait for a window that is not being drawn.
const maxUnread = 500

// lineColors are all light, for the chat's dark plates. No player's is the node's own.
var lineColors = map[node.LineKind]color.NRGBA{
	node.SayLine:      {255, 255, 255, 255},
	node.EmoteLine:    {255, 200, 140, 255},
	node.ShoutLine:    {255, 236, 90, 255},
	node.WhisperLine:  {205, 175, 255, 255},
	node.TellLine:     {255, 160, 225, 255},
	node.AnnounceLine: {120, 240, 140, 255},
	node.LuaLine:      {215, 225, 235, 255},
	node.ErrorLine:    {255, 125, 115, 255},
}

var nodeColor = color.NRGBA{150, 205, 255, 255}

func inkOf(line node.Line) color.NRGBA { return cmp.Or(lineColors[line.Kind], nodeColor) }

// chatOptions have a session talk with the window.
func (v *visit) chatOptions() node.TalkOptions {
	return node.TalkOptions{Quit: v.stop, Show: func(line node.Line) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.unread = append(v.unread, viewer.Line{Text: line.String(), Color: inkOf(line)})
		v.unread = slices.Delete(v.unread, 0, max(0, len(v.unread)-maxUnread))
	}}
}

func (v *visit) Heard() (lines []viewer.Line) {
	v.mu.Lock()
	defer v.mu.Unlock()
	lines, v.unread = v.unread, nil
	return lines
}

func (v *visit) Command(line string) {
	if session := v.session.Load(); session != nil {
		session.Command(line)
	}
}
