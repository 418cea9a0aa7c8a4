package savegame

import "github.com/ecstimer/ecstimer/internal/engine/savefile"

// Test the error of [Load], [LoadOld] or scheduler.Load for these with errors.Is. A file that does not fit
// this build of the game, a file that is past a limit, and a wrong call are neither.
var (
	// ErrNewer says that a later release of this library has written the file, whatever the rest of it looks like.
	ErrNewer = savefile.ErrNewer
	// ErrDamaged says that the file alone proves that it is not a valid save.
	ErrDamaged = savefile.ErrDamaged
)
