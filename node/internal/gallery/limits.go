package gallery

import "time"

const (
	// maxAssets bounds the reports that a world can cause, and the goroutines
	// that wait their turn to load.
	maxAssets = 4096
	// maxLoading hides the network's latency. Only one of them decodes at a time,
	// since that may take hundreds of megabytes.
	maxLoading = 4
	// maxFileBytes bounds an asset's file together with those it refers to.
	maxFileBytes = 64 << 20
	// maxMeshBytes is a few times the triangles that a frame can show.
	maxMeshBytes = 128 << 20
	// maxPictureBytes is as much as the renderer keeps mip maps for.
	maxPictureBytes = 128 << 20
	// A picture is halved until no side is over maxPictureSide, the most that the
	// renderer uses, and it takes at most one in pictureShare of the room that is
	// left. So a world with too many is blurred, not broken.
	maxPictureSide = 2048
	pictureShare   = 8
	// partBytes is a part with a mesh and a material of its own, less the vertices.
	partBytes = 384
	// collectBytes of garbage from one asset are collected before the next decodes.
	collectBytes = 32 << 20
	// maxPath is room for a long path inside a link.
	maxPath = 4096

	// loadTimeout frees a turn that a silent peer holds. What was fetched by
	// then is kept, so a large file arrives over several tries.
	loadTimeout = time.Minute
	// The wait before trying again doubles from firstRetry to lastRetry.
	firstRetry = 2 * time.Second
	lastRetry  = time.Minute
)
