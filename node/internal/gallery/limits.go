package gallery

import (
	"time"

	"paranode/assets/modelfile"
)

const (
	// maxAssets bounds the goroutines that wait their turn to load, and the
	// memory of assets too small to fill a budget.
	maxAssets = 4096
	// keepUnused is how many seconds of scene time an unused asset stays: long
	// enough for a player to leave a place and think better of it.
	keepUnused = 30
	// maxReports bounds what is remembered so as not to say it twice, for errors
	// and for warnings each. Nobody reads more.
	maxReports = 4096
	// maxFollowed bounds the linked names that are watched for newer releases.
	// Each keeps a release's listing in memory and polls the mesh.
	maxFollowed = 16
	// maxLoading hides the network's latency. Only one of them decodes at a time,
	// since that may take hundreds of megabytes, and beside it one sound, which may
	// take seconds.
	maxLoading = 4
	// maxFileBytes and maxMeshBytes are those that inspect warns of.
	maxFileBytes, maxMeshBytes = modelfile.WorldFileBytes, modelfile.WorldMeshBytes
	// maxFontBytes is room for a font of Chinese, Japanese and Korean.
	maxFontBytes = 32 << 20
	// maxDownloads bounds the files that are remembered so as to count each once.
	maxDownloads = 4 * maxAssets
	// maxPictureBytes is as much as the renderer keeps mip maps for.
	maxPictureBytes = 128 << 20
	// maxSoundBytes is two of the longest sounds, or over twelve minutes of stereo.
	maxSoundBytes = 128 << 20
	// maxLookUps bounds the search for the files that one model refers to, each
	// of which is remembered so as to notice when a release adds it.
	maxLookUps = 8192
	// A picture is halved until no side is over picture.MaxShownSide, and it takes
	// at most one in pictureShare of the room that is left. So a world with too
	// many is blurred, not broken.
	pictureShare = 8
	// collectBytes of garbage from one asset are collected before the next decodes.
	collectBytes = 32 << 20
	// maxRemembered bounds the files that are known to have been decoded before.
	// Past it, every other counts as if it had been.
	maxRemembered = 4 * maxAssets
	// maxWholeAction is as long a string as a script is given.
	maxWholeAction = 4 << 20
	// maxPath is room for a long path inside a link.
	maxPath = 4096

	// loadTimeout frees a turn that a silent peer holds. What was fetched by
	// then is kept, so a large file arrives over several tries.
	loadTimeout = time.Minute
	// reelTries of loadTimeout each are made before an actor gives up waiting.
	reelTries = 3
	// The wait before trying again doubles from firstRetry to lastRetry.
	firstRetry = 2 * time.Second
	lastRetry  = time.Minute
)
