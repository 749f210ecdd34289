package vrml

import "paranode/assets/vrml/internal/live"

type (
	// Scene is decoded once, and each of its Starts gives a Run.
	Scene = live.Scene
	// Run is stepped by its caller, who shows its Pieces and acts on its News.
	Run = live.Run
	// Piece is shapes that move as one object, or a light.
	Piece = live.Piece
	// Pose places a Piece or a Run.
	Pose = live.Pose
	// Viewer is who looks at a Run.
	Viewer = live.Viewer
	// News is what has happened in a Run, besides to its pieces.
	News = live.News
	// Notice is an event at a Port that is watched.
	Notice = live.Notice
	// View is where a Viewpoint puts the viewer.
	View = live.View
	// Viewpoint is one that can be bound.
	Viewpoint = live.Viewpoint
	// Link is where an Anchor leads.
	Link = live.Link
	// Sky is what a Run says of the light and the air.
	Sky = live.Sky

	// Port is a field of one of a Run's nodes.
	Port = live.Port
	// Value is what a Port holds.
	Value = live.Value
)
