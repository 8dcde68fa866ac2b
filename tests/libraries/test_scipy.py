"""SciPy's functions on arrays."""

import pytest
from real_runs import agrees

pytest.importorskip("scipy")


def test_linalg():
    agrees("""
        import scipy.linalg as la
        from scipy import linalg
        import scipy
        a, wide = np.eye(3) * 0.5, np.ones((2, 3))
        reveal_type(la.inv(a))
        reveal_type(scipy.linalg.inv([[1, 0], [0, 1]]))
        reveal_type(linalg.cholesky(a.astype(np.float32), lower=True))
        reveal_type(la.expm(a))
        reveal_type(la.sqrtm(a).real @ np.zeros(3))
        reveal_type(la.det(a))
        reveal_type(la.pinv(wide))
        reveal_type(la.eig(a)[0])
        reveal_type(la.eigvals(a, a))
        reveal_type(la.eigh(a)[1])
        reveal_type(la.eigh(a, subset_by_index=[0, 1])[1])  # R: Array[float64, 3, Any]
        la.eigh(a, eigvals_only=True) @ a
        reveal_type(la.svd(wide, full_matrices=False)[2])
        reveal_type(la.svdvals(wide))
        reveal_type(la.qr(wide.T)[0])
        reveal_type(la.qr(wide.T, mode="economic")[0])
        reveal_type(la.solve(a, [1, 2, 3], assume_a="pos"))
        reveal_type(la.solve_triangular(a, wide.T, lower=True))
        reveal_type(la.cho_solve(la.cho_factor(a), np.ones(3)))
        reveal_type(la.lu_solve(la.lu_factor(a), wide.T))
        reveal_type(la.null_space(wide))  # R: Array[float64, 3, Any]
        reveal_type(la.block_diag(a, wide, [1, 2], 3))
        reveal_type(la.block_diag(*[wide] * 4))
        reveal_type(la.solve_discrete_are(a, wide.T, a, np.eye(2)))
        reveal_type(la.solve_continuous_are(-a, np.ones((3, 1)), a, 1))
        reveal_type(la.solve_discrete_lyapunov(a, a))
        reveal_type(la.norm(wide, axis=1))
        la.lstsq(wide, np.ones(2))[0] @ np.ones(2)  # E: shape-mismatch
        la.inv(wide)  # E: shape-mismatch
        la.expm(wide)  # E: shape-mismatch
        la.eig(a, np.eye(2))  # E: shape-mismatch
        la.solve(a, np.ones(2))  # E: shape-mismatch
        la.solve_discrete_are(a, wide, a, a)  # E: shape-mismatch
        la.solve_discrete_are(a, wide.T, a, a)  # E: shape-mismatch
        la.solve_continuous_are(a, wide.T, np.eye(2), np.eye(2))  # E: shape-mismatch
        la.solve_continuous_lyapunov(a, np.eye(2))  # E: shape-mismatch
    """)


def test_special_and_fft():
    agrees("""
        from scipy import fft, special
        x = np.ones((2, 3))
        reveal_type(special.expit(x))
        reveal_type(special.gammaln(x.astype(np.float32)))
        reveal_type(special.erf([1, 2]))
        reveal_type(special.xlogy(x, np.ones(3)))
        reveal_type(special.softmax(x, axis=1))
        reveal_type(special.log_softmax([1, 2]))
        reveal_type(special.logsumexp(x))
        reveal_type(special.logsumexp(x, axis=0, keepdims=True))
        reveal_type(special.logsumexp(np.ones(3), 1, b=x))
        reveal_type(special.logsumexp(x.astype(np.uint8), 0))
        reveal_type(special.logsumexp(x.astype(np.float32), 0, b=2.0))
        reveal_type(special.expit([True]))  # R: Array[Any, 1]
        reveal_type(special.expit(np.float16(1)))  # R: Any
        reveal_type(fft.rfft(x))
        reveal_type(fft.irfft(x.astype(np.float16)))
        reveal_type(fft.irfft2(x.astype(np.int8), s=(2, 5)))
        reveal_type(fft.irfftn(np.ones(4, np.float16)))
        special.expit(torch.ones(3)).unsqueeze(0) @ torch.ones(3)
        special.softmax(x, axis=2)  # E: shape-mismatch
        special.rel_entr(x, np.ones(2))  # E: shape-mismatch
    """)


def test_spatial():
    agrees("""
        from scipy.spatial import distance
        from scipy.spatial.transform import Rotation
        points = np.ones((5, 3), np.float32)
        reveal_type(distance.cdist(points, [[0, 0, 0]], "cityblock"))
        reveal_type(distance.pdist(points))
        reveal_type(distance.squareform(distance.pdist(points)))
        reveal_type(distance.squareform(np.zeros((4, 4))))
        distance.euclidean(points[0], points[:, 0])  # E: shape-mismatch
        distance.cdist(points, points.T)  # E: shape-mismatch
        distance.cdist(points, points[0])  # E: shape-mismatch
        distance.squareform(np.ones(4))  # E: shape-mismatch
        turn = Rotation.from_euler("z", 0.5)
        reveal_type(turn.as_matrix()[:2, :2])
        reveal_type(turn.inv().apply(points))
        reveal_type((turn * Rotation.from_rotvec(points)).as_quat())
        reveal_type(Rotation.from_euler("xyz", [1, 2, 3]).as_rotvec())
        reveal_type(Rotation.from_quat([0, 0, 0, 1]).as_euler("xyz"))
        reveal_type(Rotation.random(4).apply([1, 0, 0]))
        reveal_type(Rotation.from_matrix(np.eye(3)).as_quat())
        Rotation.from_quat(points)  # E: shape-mismatch
        Rotation.from_matrix(np.eye(4))  # E: shape-mismatch
        Rotation.from_euler("xyz", [1, 2])  # E: shape-mismatch
        turn.apply(points.T)  # E: shape-mismatch
    """)


def test_stats():
    agrees("""
        from scipy.stats import beta, multivariate_normal, norm, zscore
        x = np.ones((5, 2))
        reveal_type(norm.pdf(x, 0, scale=[1, 2]))
        reveal_type(norm(np.zeros(2), 1).cdf(0.5))
        reveal_type(norm.ppf(0.5))
        reveal_type(norm.rvs(size=(3, 2)))
        reveal_type(beta(2, 3).rvs(size=4))
        beta(2, 3).rvs(4) @ np.ones(4)
        norm.rvs(0, 1, 4) @ np.ones(4)
        reveal_type(multivariate_normal.pdf(x, [0, 0], np.eye(2)))
        reveal_type(multivariate_normal(mean=np.zeros(2)).logpdf(x[:1]))
        reveal_type(multivariate_normal([0, 0], np.eye(2)).rvs(7))
        reveal_type(multivariate_normal.rvs([0, 0]))
        reveal_type(zscore(x))
        multivariate_normal.pdf(np.ones(5), mean=0, cov=1) @ np.ones(5)
        norm.pdf(x, np.ones(5))  # E: shape-mismatch
        multivariate_normal([0, 0], np.eye(3))  # E: shape-mismatch
        multivariate_normal.pdf(x.T, [0, 0])  # E: shape-mismatch
    """)


def test_filters():
    agrees("""
        from scipy import ndimage, signal
        image, kernel = np.ones((9, 40)), np.ones((3, 3))
        reveal_type(ndimage.gaussian_filter(image.astype(np.uint8), sigma=(1, 2)))
        reveal_type(ndimage.median_filter(image, size=3))
        reveal_type(ndimage.convolve(image, kernel, mode="constant"))
        reveal_type(ndimage.convolve1d(image, [1, 2], 0))
        reveal_type(ndimage.convolve(image, kernel * 1j))  # R: Array[Any, 9, 40]
        reveal_type(ndimage.correlate1d(image, kernel[0] * 1j))  # R: Array[Any, 9, 40]
        reveal_type(ndimage.binary_dilation(image, iterations=2))
        reveal_type(ndimage.distance_transform_edt(image > 0))
        reveal_type(ndimage.zoom(image, (0.5, 2), order=1))
        reveal_type(ndimage.rotate(image, 30, reshape=False))
        reveal_type(ndimage.rotate(image, 30))  # R: Array[float64, Any, Any]
        ndimage.label(image)[0] @ np.ones(9)  # E: shape-mismatch
        ndimage.gaussian_filter(image, (1, 1, 0))  # E: shape-mismatch
        ndimage.convolve(image, np.ones(3))  # E: shape-mismatch
        reveal_type(signal.convolve(image, kernel))
        reveal_type(signal.fftconvolve(image, kernel, "valid"))
        reveal_type(signal.correlate2d(kernel, image, mode="same"))
        reveal_type(signal.lfilter([1], [1], image))  # R: Array[Any, 9, 40]
        reveal_type(signal.resample(image, 20, axis=1))  # R: Array[Any, 9, 20]
        reveal_type(signal.savgol_filter(image, 5, 2))  # R: Array[Any, 9, 40]
        filtered, state = signal.lfilter([1, 1], [1], image[0], zi=[0])
        signal.convolve2d(image[0], kernel)  # E: shape-mismatch
        signal.convolve(image, kernel[0])  # E: shape-mismatch
    """)


def test_a_star_import_hides_none_of_numpy():
    agrees("""
        from numpy import *
        from scipy.linalg import *
        from scipy.special import *
        from scipy.ndimage import *
        reveal_type(inv(array([[1.0, 0.0], [0.0, 1.0]])))
    """)


def test_special_functions_have_no_half_precision():
    agrees("""
        from scipy import special
        found = special.expit(np.ones(3, np.uint8))
        torch.from_numpy(found) @ torch.ones(3, dtype=torch.float64)
    """)


def test_fftconvolve_of_nothing():
    agrees("""
        from scipy import signal
        reveal_type(signal.fftconvolve(np.ones((2, 0), np.float32), np.ones((3, 3), np.float32)))
    """)
