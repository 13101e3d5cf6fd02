// Package patch reads, writes, makes and applies patches.
//
// [Read] takes a fix as people have it: the output of git diff, git show, git
// log -p, git format-patch, hg export, svn diff, cvs diff, quilt, diff -u or
// diff -c, alone or in a mail, saved with any line ending or byte order mark.
// It returns one [Patch] for each commit.
// Damage is an [Error] with a line and a cause, never a shorter patch.
//
// [Diff] makes a [File] from two versions, [Write] prints files in the form that
// git apply accepts, and [File.Apply] applies one exactly. [Patch.WriteAs] prints
// files under the header of the patch that they replace.
//
// Content is bytes: lines keep their encoding and their endings. Paths are
// returned as the patch spells them, so check them before touching a disk.
package patch
