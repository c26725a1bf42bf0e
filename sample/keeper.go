package sample

import (
	"fmt"
	"io"

	"github.com/carom-mc/carom/internal/run/checkpoint"
)

const chainsRecord = "chains"

type settings = []checkpoint.Setting

// begunWalk returns the walk that a checkpoint was begun with and must go on with, or "".
func begunWalk(folder string) string {
	if folder == "" {
		return ""
	}
	name, _ := checkpoint.Recall(folder, "walk")
	return name
}

// snapshot is a run at a moment when its chains are equally long.
type snapshot struct {
	Course course
	Pacing pacing
	Groups [][]byte
	// Stored is the number of draws in each chain, all of which Log holds.
	Stored int
	Log    checkpoint.Log
}

func (c *chains) snapshot(course course) (s snapshot, err error) {
	s = snapshot{Course: course, Pacing: c.pacing, Groups: make([][]byte, len(c.groups)), Stored: c.store.Length()}
	for i := 0; i < len(c.groups) && err == nil; i++ {
		s.Groups[i], err = c.groups[i].MarshalBinary()
	}
	return s, err
}

// place puts the groups where they were saved.
func (c *chains) place(pacing pacing, groups [][]byte) (err error) {
	c.pacing = pacing
	for i := 0; i < len(c.groups) && err == nil; i++ {
		err = c.groups[i].UnmarshalBinary(groups[i])
	}
	return err
}

// keeper saves a run in its checkpoint. A nil keeper saves nothing.
//
// It takes a snapshot whenever the chains are at rest, which costs little, and
// writes the latest one now and then, and however the run ends.
type keeper struct {
	*checkpoint.Keeper
	unlock func()
	chains *chains
	// saved is on disk, and latest, if not nil, is newer.
	saved  snapshot
	latest *snapshot
}

// openKeeper takes hold of a folder, if one is given, and reads what it has.
func openKeeper(folder string, settings func() settings) (*keeper, error) {
	if folder == "" {
		return nil, nil
	}
	unlock, err := checkpoint.Lock(folder)
	if err != nil {
		return nil, err
	}
	k := &keeper{unlock: unlock}
	k.Keeper = checkpoint.NewKeeper(checkpoint.Record{Folder: folder, Name: chainsRecord, Settings: settings()}, &k.saved)
	if _, err := k.Resume(); err != nil {
		return nil, k.close(err)
	}
	return k, nil
}

// savedGroups returns the number of groups in the checkpoint, or zero if it is new.
func (k *keeper) savedGroups() int {
	if k == nil {
		return 0
	}
	return len(k.saved.Groups)
}

// attach restores the chains and their course, if they were saved, and keeps them from then on.
func (k *keeper) attach(c *chains, course *course) error {
	if k == nil {
		return nil
	}
	k.chains = c
	c.atRest = func() error {
		latest, err := c.snapshot(*course)
		if err != nil {
			return err
		}
		if k.latest = &latest; !k.Due() {
			return nil
		}
		return k.save()
	}
	if k.savedGroups() == 0 {
		return nil
	}
	*course = k.saved.Course
	if err := c.place(k.saved.Pacing, k.saved.Groups); err != nil {
		return fmt.Errorf("%s: %w", k.Record.Path(), err)
	}
	return k.saved.Log.Replay(k.Record.Folder, func(r io.Reader) error { return c.store.ReadSegments(r, 0, c.store.Chains()) })
}

// save puts the new draws on disk before the record that vouches for them.
func (k *keeper) save() error {
	before, log, logged := k.saved, k.saved.Log, k.saved.Stored
	k.saved, k.latest = *k.latest, nil
	if k.saved.Pacing.Restarts != log.Generation {
		log, logged = checkpoint.Log{Generation: k.saved.Pacing.Restarts}, 0
	}
	err := k.SaveAfter(func() (err error) {
		k.saved.Log, err = log.Append(k.Record.Folder, func(w io.Writer) error {
			if logged == k.saved.Stored {
				return nil
			}
			return k.chains.store.WriteSegment(w, logged, k.saved.Stored)
		})
		return err
	})
	if err != nil {
		k.saved = before
		return err
	}
	k.saved.Log.RemoveOthers(k.Record.Folder)
	return nil
}

// close saves what is new and lets go of the folder. It returns the error that
// ended the run, unless saving fails too, which matters more.
func (k *keeper) close(ended error) error {
	if k == nil {
		return ended
	}
	defer k.unlock()
	if k.latest != nil {
		if err := k.save(); err != nil {
			return err
		}
	}
	return ended
}
