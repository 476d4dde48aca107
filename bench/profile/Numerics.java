import java.util.Random;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/** Runs dense algebra and transforms in Apache Commons Math, as many times as the argument says. */
public class Numerics {
    public static void main(String[] arguments) {
        Random random = new Random(1);
        double[][] rows = new double[500][];
        for (int i = 0; i < rows.length; i++) rows[i] = random.doubles(rows.length).toArray();
        RealMatrix matrix = MatrixUtils.createRealMatrix(rows);
        double[][] signal = {random.doubles(1 << 18).toArray(), new double[1 << 18]};
        double sum = 0;
        for (int pass = Integer.parseInt(arguments[0]); pass > 0; pass--) {
            sum += matrix.multiply(matrix).getTrace();
            sum += new LUDecomposition(matrix).getU().getTrace();
            sum += new QRDecomposition(matrix).getQ().getTrace();
            sum += new EigenDecomposition(matrix.add(matrix.transpose())).getRealEigenvalue(0);
            for (int i = 0; i < 20; i++)
                FastFourierTransformer.transformInPlace(signal, DftNormalization.UNITARY, TransformType.FORWARD);
        }
        System.out.println(sum + signal[0][0]);
    }
}
