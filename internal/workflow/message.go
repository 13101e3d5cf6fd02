package workflow

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// The conventions for a backport's commit.
const (
	StyleOpenJDK = "openjdk" // the backporter's commit, with "Backport-of:"
	StyleGit     = "git"     // the original author's, with "(cherry picked from commit ...)"
)

// styleOf returns the convention that the user named, or else the tree's.
func (t *target) styleOf(named string) (string, error) {
	if named != "" && named != StyleOpenJDK && named != StyleGit {
		return "", fmt.Errorf("--style must be %s or %s", StyleOpenJDK, StyleGit)
	}
	jcheck, err := t.tree.Stat(".jcheck/conf")
	if _, notRelease := rules.ParseRelease(t.rules.Target); jcheck != tree.Absent || notRelease == nil && slices.Contains(rules.Targets(), t.rules.Target) {
		return cmp.Or(named, StyleOpenJDK), err
	}
	return cmp.Or(named, StyleGit), err
}

// placeholderTitle is what OpenJDK's pull requests for backports are called,
// until the bot gives them the original's title.
var placeholderTitle = text.Pattern(`^Backport ([0-9a-f]{40}|[0-9a-f]{64})$`)

// describe returns a fix's header, as the clone that has the fix words it. Its
// Commit is empty unless that is a full hash by which git knows the fix.
func (t *target) describe(ctx context.Context, fix *patch.Patch) (patch.Patch, error) {
	head := *fix
	if fix.Mercurial {
		head.Commit = ""
	}
	named := placeholderTitle().FindStringSubmatch(head.Subject)
	if named != nil {
		head.Commit, head.Mercurial, head.Subject, head.Body = named[1], false, "", ""
	}
	origin, err := history.Commit{}, history.ErrNotFound
	if t.upstream != nil {
		origin, err = identify(ctx, t.upstream, &head)
	} else if t.repo != nil && head.Commit != "" {
		if own, unknown := history.Read(t.repo, git.Local(head.Commit)); unknown == nil {
			origin, err = own, nil
		}
	}
	if errors.Is(err, history.ErrNotFound) {
		if !isFullHash(head.Commit) {
			head.Commit = ""
		}
		return head, nil
	}
	// A mail's subject is the whole first paragraph, on one line.
	isFolded := head.Subject != origin.Subject && strings.HasPrefix(text.Brief(origin.Message()), text.Brief(head.Subject))
	if head.Commit = origin.Hash; head.Subject == "" {
		head.Author, head.Date, head.Subject, head.Body = origin.Author, origin.Authored, origin.Subject, origin.Body
	} else if rest, ok := strings.CutPrefix(head.Subject, origin.Subject); ok && isFolded && len(history.BugIDs(rest)) > 0 {
		head.Subject, head.Body = origin.Subject, origin.Body
	}
	return head, err
}

func isFullHash(hash string) bool {
	return history.IsHash(hash) && (len(hash) == 2*sha1.Size || git.IsSHA256(hash))
}

// laterBug matches a bug line that has been joined to the line before it, with
// the word that it follows.
var laterBug = text.Pattern(`(\S+) (\d{7}: )`)

// quotingWord matches the words after which a title quotes another, as in
// "8000009: Build fails after 8000002: Add slack".
var quotingWord = text.Pattern(`(?i)^(\[?(after|since|of|for|by|to|with|from|in|bug|fix|port|backport|backout|out|redo|revert|reintegrate)\]?|\d+:)$`)

// bugLines undoes what a mail's subject does to several bug lines.
func bugLines(subject string) string {
	if len(history.BugIDs(subject)) == 0 {
		return subject
	}
	return laterBug().ReplaceAllStringFunc(subject, func(joint string) string {
		if word, _, _ := strings.Cut(joint, " "); quotingWord().MatchString(word) {
			return joint
		}
		return strings.Replace(joint, " ", "\n", 1)
	})
}

// commitMessage words the commit of a fix's backport.
func commitMessage(style string, fix patch.Patch, reviewers []string) string {
	title, body, trailers := fix.Subject, strings.TrimSpace(fix.Body), []string(nil)
	if style == StyleOpenJDK {
		title, body = openJDKParts(fix)
		if reviewers != nil {
			trailers = append(trailers, "Reviewed-by: "+strings.Join(reviewers, ", "))
		}
		if fix.Commit != "" {
			trailers = append(trailers, "Backport-of: "+fix.Commit)
		}
	} else {
		for _, name := range reviewers {
			trailers = append(trailers, "Reviewed-by: "+name)
		}
		if fix.Commit != "" {
			trailers = append(trailers, "(cherry picked from commit "+fix.Commit+")")
		}
		// As git does, keep the trailers in one paragraph, where tools look for them.
		if last := body[strings.LastIndexByte(body, '\n')+1:]; isTrailer(last) {
			body, trailers = strings.Join(append([]string{body}, trailers...), "\n"), nil
		}
	}
	parts := slices.DeleteFunc([]string{title, body, strings.Join(trailers, "\n")}, func(part string) bool { return part == "" })
	return strings.Join(parts, "\n\n") + "\n"
}

func isTrailer(line string) bool {
	key, _, ok := strings.Cut(line, ": ")
	return ok && !strings.Contains(key, " ") || strings.HasPrefix(line, "(cherry picked from commit ")
}

// openJDKParts returns a message's bug lines and its summary. The people that
// it names worked on the original, and have not seen the backport.
func openJDKParts(fix patch.Patch) (bugs, summary string) {
	bugs = bugLines(fix.Subject)
	for line := range strings.Lines(fix.Body) {
		switch key, value, _ := strings.Cut(line, ":"); {
		case slices.Contains([]string{"Reviewed-by", "Co-authored-by", "Contributed-by", "Backport-of"}, key):
		case len(history.BugIDs(line)) > 0:
			bugs += "\n" + strings.TrimSpace(line)
		case key == "Summary":
			summary += strings.TrimLeft(value, " ")
		default:
			summary += line
		}
	}
	return bugs, strings.TrimSpace(summary)
}
