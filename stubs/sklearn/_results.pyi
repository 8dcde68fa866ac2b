"""New arrays, under the names that notes trace their sizes to."""

from _given import array

train_test_split = split = shuffle = confusion_matrix = pairwise_distances = array
load_iris = load_wine = load_breast_cancer = load_diabetes = load_digits = load_linnerud = array
fetch_california_housing = make_classification = make_regression = make_blobs = array
make_moons = make_circles = make_swiss_roll = make_s_curve = array
