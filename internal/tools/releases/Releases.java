import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.util.*;
import javax.tools.*;
import com.sun.source.util.JavacTask;

/**
 * Prints what each release after Java 8 added to the core libraries, from the
 * signatures that javac keeps for --release. With the newest JDK:
 *
 * <pre>java internal/tools/releases/Releases.java &gt; internal/lang/releases/java.txt</pre>
 */
public class Releases {
    static final int OLDEST = 8, MOST_ARGUMENTS = 20;
    static final Map<String, Integer> classes = new TreeMap<>();
    static final Map<String, Map<String, Integer>> members = new HashMap<>();

    public static void main(String[] args) {
        for (int release = OLDEST; release <= Runtime.version().feature(); release++) {
            JavacTask task = (JavacTask) ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, d -> { }, List.of("--release", "" + release), null, null);
            Elements elements = task.getElements();
            for (String name : packages()) {
                PackageElement pkg = elements.getPackageElement(name);
                for (Element type : pkg == null ? List.<Element>of() : pkg.getEnclosedElements()) {
                    note(elements, (TypeElement) type, release);
                }
            }
        }
        classes.forEach((name, since) -> {
            StringBuilder added = new StringBuilder();
            members.get(name).forEach((member, release) -> {
                String bare = member.split("/")[0];
                boolean isNewName = members.get(name).get(bare).equals(release);
                if (release > since && member.equals(bare) == isNewName) {
                    added.append(' ').append(member).append(':').append(release);
                }
            });
            if (since > OLDEST || added.length() > 0 || name.matches("java\\.lang\\.\\w+")) {
                System.out.println(name + " " + since + added);
            }
        });
    }

    static List<String> packages() {
        return ModuleLayer.boot().modules().stream()
            .filter(m -> m.getName().matches("java\\.(base|sql|logging|management|naming|net\\.http|xml)"))
            .flatMap(m -> m.getPackages().stream().filter(m::isExported)).toList();
    }

    static void note(Elements elements, TypeElement type, int release) {
        if (!type.getModifiers().contains(Modifier.PUBLIC)) {
            return;
        }
        String name = type.getQualifiedName().toString();
        classes.putIfAbsent(name, release);
        Map<String, Integer> known = members.computeIfAbsent(name, k -> new TreeMap<>());
        for (Element member : elements.getAllMembers(type)) {
            if (!member.getModifiers().contains(Modifier.PUBLIC) || member.getKind() == ElementKind.CONSTRUCTOR) {
                continue;
            }
            known.putIfAbsent(member.getSimpleName().toString(), release);
            if (member instanceof ExecutableElement method) {
                int count = method.getParameters().size();
                for (int n = method.isVarArgs() ? count - 1 : count; n <= (method.isVarArgs() ? MOST_ARGUMENTS : count); n++) {
                    known.putIfAbsent(method.getSimpleName() + "/" + n, release);
                }
            }
        }
    }
}
