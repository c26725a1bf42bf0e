// Package convex is the geometry beneath package body.
//
// Every body is a [Set]: an intersection of parts, each of which says that some
// linear forms of the point lie in a plain shape. A polyhedron is a box in its
// rows, an ellipsoid is a quadric in its whitened coordinates, and a user's
// oracle is a shape in the coordinates themselves. A change of coordinates thus
// touches only the forms, and a [Probe] can follow a ray in each part's own terms.
package convex
