// The Java half of weka.py. It reads fits as plain numbers and prints one line for each.
import java.lang.reflect.Field;
import java.util.Scanner;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.trees.DecisionStump;
import weka.core.*;

public class WekaFit {
    static class Booster extends AdaBoostM1 {
        String rounds() throws Exception {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < m_NumIterationsPerformed; i++) {
                Object stump = m_Classifiers[i];
                double[][] sides = (double[][]) secret(stump, "m_Distribution");
                text.append(String.format("%s %s %d %d %s,", secret(stump, "m_AttIndex"),
                    secret(stump, "m_SplitPoint"), Utils.maxIndex(sides[0]), Utils.maxIndex(sides[1]),
                    m_Betas[i]));
            }
            return text.toString();
        }
    }

    static Object secret(Object stump, String name) throws Exception {
        Field field = DecisionStump.class.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(stump);
    }

    // A count of rows, then each row's values and class.
    static Instances table(Scanner in, int width) {
        FastVector columns = new FastVector(), classes = new FastVector();
        for (int j = 0; j < width; j++) columns.addElement(new Attribute("x" + j));
        classes.addElement("0");
        classes.addElement("1");
        columns.addElement(new Attribute("y", classes));
        Instances rows = new Instances("table", columns, 0);
        rows.setClassIndex(width);
        for (int count = in.nextInt(); count > 0; count--) {
            double[] values = new double[width + 1];
            for (int j = 0; j <= width; j++) values[j] = Double.parseDouble(in.next());
            rows.add(new Instance(1, values));
        }
        return rows;
    }

    public static void main(String[] arguments) throws Exception {
        Scanner in = new Scanner(System.in);
        while (in.hasNext()) {
            Booster model = new Booster();
            model.setNumIterations(in.nextInt());
            int width = in.nextInt();
            Instances training = table(in, width), queries = table(in, width);
            model.buildClassifier(training);
            StringBuilder line = new StringBuilder(model.rounds());
            for (int i = 0; i < queries.numInstances(); i++)
                line.append(" ").append((int) model.classifyInstance(queries.instance(i)));
            System.out.println(line);
        }
    }
}
