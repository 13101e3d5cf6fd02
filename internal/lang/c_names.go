package lang

import (
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// cExports returns the names that a header declares for all who include it.
func cExports(f *File) (names []string) {
	if !isHeader(f.Path) {
		return nil
	}
	for _, d := range f.declarations().Decls {
		if d.reach.Len() > 0 && !d.local && (d.Kind != Type || d.members != nil) {
			names = append(names, d.Name)
		}
	}
	return names
}

// maxHeaders bounds the headers that are read for one name. More are its
// versions for other platforms.
const maxHeaders = 6

// cGlobal looks in every header of the tree, since what is included depends on
// the build. The system's headers are not there, so no name is surely missing.
func cGlobal(p *Program, f *File, q query) Binding {
	b, read := Binding{State: Unseen}, 0
	for _, file := range Nearest(p.Declaring(f.Profile, q.name), f.Path) {
		if read++; read > maxHeaders {
			return b.or(outside)
		}
		visible := slices.DeleteFunc(slices.Clone(p.File(file).declarations().Named(q.name)), func(d *Decl) bool { return d.reach.Len() == 0 || d.local })
		if b = b.or(q.among(visible)); b.State == Found && q.kind != TypeUse {
			break
		}
	}
	if b.State == Unseen && cIsStandard(q.name) && b.Misfit == nil {
		b.State = Outside
	}
	return b
}

func cIsStandard(name string) bool {
	isReserved := len(name) > 1 && name[0] == '_' && (name[1] == '_' || isCapitalised(name[1:]))
	return isReserved || strings.HasSuffix(name, "_t") || among(name, `errno stdin stdout stderr environ optarg optind std va_list va_start va_end
		va_arg va_copy offsetof assert abort exit atexit malloc calloc realloc free memcpy memmove memset memcmp memchr strlen
		strnlen strcpy strncpy strcat strncat strcmp strncmp strcasecmp strncasecmp strchr strrchr strstr strspn strcspn strpbrk
		strtok strdup strndup strerror strtol strtoul strtoll strtoull strtod atoi atol printf fprintf sprintf snprintf vsnprintf
		sscanf fopen fclose fread fwrite fgets fputs fflush isalpha isdigit isalnum isspace isprint toupper tolower abs fabs
		floor ceil round pow sqrt isnan isinf isfinite qsort bsearch getenv time`)
}

// cHeader looks for an included file. One that the build generates is not in
// the tree, so none is surely missing.
func cHeader(p *Program, f *File, quoted string) Binding {
	name := strings.Trim(quoted, `"`)
	found := Binding{State: Found}
	for dir := range Ancestors(path.Dir(f.Path)) {
		if p.Exists(path.Join(dir, name)) || p.Exists(path.Join(dir, "include", name)) {
			return found
		}
	}
	for _, ending := range []string{"", ".in"} {
		endsAlike := func(other string) bool { return strings.HasSuffix("/"+other, "/"+strings.TrimLeft(name, "./")+ending) }
		if slices.ContainsFunc(p.Named(path.Base(name)+ending), endsAlike) {
			return found
		}
	}
	// javac makes headers such as "java_io_File.h" from classes.
	parts := strings.Split(strings.TrimSuffix(name, ".h"), "_")
	if len(parts) > 2 && isCapitalised(parts[len(parts)-1]) && !isCapitalised(parts[0]) || p.Poll(f.Path, []string{quoted}) == 0 {
		return outside
	}
	return Binding{State: Missing, What: "header"}
}

// cMoved finds the one header of that name, and says how to include it from the
// directory where the file's other includes start.
func cMoved(p *Program, f *File, imported *Ref) (Move, bool) {
	name := strings.Trim(imported.Name, `"`)
	namesakes := p.Named(path.Base(name))
	if len(namesakes) != 1 || !strings.Contains(name, "/") {
		return Move{}, false
	}
	for dir := range Ancestors(path.Dir(namesakes[0])) {
		startsHere := func(r *Ref) bool {
			return r.Kind == ImportPath && strings.Contains(r.Name, "/") && p.Exists(path.Join(dir, strings.Trim(r.Name, `"`)))
		}
		if slices.ContainsFunc(f.Outline().Refs, startsHere) {
			to := strings.TrimPrefix(namesakes[0], dir+"/")
			return Move{From: name, To: to, Why: "the target has a header of this name elsewhere", Needless: strings.Contains(f.Text, `"`+to+`"`)}, true
		}
	}
	return Move{}, false
}

// LeadingImport returns the include that a source file lacks and that its
// sibling has as a precompiled header, which a compiler may insist on.
func (p *Program) LeadingImport(f *File) (statement, sibling string) {
	if !f.Preprocessed || isHeader(f.Path) || strings.Contains(f.Text, `"precompiled.`) {
		return "", ""
	}
	for _, name := range p.List(path.Dir(f.Path)) {
		if path.Ext(name) != path.Ext(f.Path) || name == f.Path || p.Changed != nil && p.Changed(name) {
			continue
		}
		for _, line := range p.File(name).Lines {
			if strings.HasPrefix(cInclude(line), `"precompiled.`) {
				return text.Trim(line), name
			}
		}
		break
	}
	return "", ""
}
