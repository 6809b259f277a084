//! The covariance of values of which only differences were measured.
//!
//! Each version has few links, so the versions are eliminated one by one, the least linked first. The
//! time then grows with the square of the largest group, and not with the cube of all versions.

use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Network {
    /// For each node, its group and its place there.
    places: Vec<(usize, usize)>,
    groups: Vec<Group>,
}

/// Nodes that links connect. The first is held at 0.
#[derive(Default)]
struct Group {
    nodes: Vec<usize>,
    /// The lower triangle of the covariance, row by row.
    rows: Vec<Vec<f64>>,
}

impl Group {
    fn covariance(&self, one: usize, other: usize) -> f64 {
        self.rows[one.max(other)][one.min(other)]
    }
}

impl Network {
    /// Each of `links` is two different nodes, and the precision of their difference.
    pub(super) fn new(nodes: usize, links: impl Iterator<Item = ([usize; 2], f64)>) -> Self {
        let mut network = Self { places: vec![(0, 0); nodes], groups: Vec::new() };
        for (node, neighbours) in eliminate(nodes, links).into_iter().rev() {
            network.add(node, &neighbours);
        }
        network
    }

    /// Adds a node that is the weighted mean of its `neighbours`, with an error of its own.
    fn add(&mut self, node: usize, neighbours: &BTreeMap<usize, f64>) {
        let Some(&first) = neighbours.keys().next() else {
            self.places[node] = (self.groups.len(), 0);
            self.groups.push(Group { nodes: vec![node], rows: vec![vec![0.0]] });
            return;
        };
        let number = self.places[first].0;
        let group = &mut self.groups[number];
        let precision: f64 = neighbours.values().sum();
        let shares = || neighbours.iter().map(|(&at, own)| (self.places[at].1, own / precision));
        let mut row = vec![0.0; group.nodes.len()];
        for (place, share) in shares() {
            for (other, entry) in row.iter_mut().enumerate() {
                *entry += share * group.covariance(place, other);
            }
        }
        let inherited: f64 = shares().map(|(place, share)| share * row[place]).sum();
        row.push(inherited + 1.0 / precision);
        self.places[node] = (number, group.nodes.len());
        group.nodes.push(node);
        group.rows.push(row);
    }

    pub(super) fn group_of(&self, node: usize) -> usize {
        self.places[node].0
    }

    /// That of the difference between two nodes of one group.
    pub(super) fn variance(&self, one: usize, other: usize) -> f64 {
        let group = &self.groups[self.group_of(one)];
        let [one, other] = [one, other].map(|node| self.places[node].1);
        group.covariance(one, one) + group.covariance(other, other)
            - 2.0 * group.covariance(one, other)
    }

    /// The covariance times `pulls`.
    pub(super) fn solve(&self, pulls: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; pulls.len()];
        for Group { nodes, rows } in &self.groups {
            for (&node, row) in nodes.iter().zip(rows) {
                for (&other, entry) in nodes.iter().zip(row) {
                    values[node] += entry * pulls[other];
                    if other != node {
                        values[other] += entry * pulls[node];
                    }
                }
            }
        }
        values
    }
}

/// The nodes in the order in which they go, each with the links that it had by then.
fn eliminate(
    nodes: usize,
    links: impl Iterator<Item = ([usize; 2], f64)>,
) -> Vec<(usize, BTreeMap<usize, f64>)> {
    let mut linked = vec![BTreeMap::<usize, f64>::new(); nodes];
    for ([one, other], precision) in links {
        *linked[one].entry(other).or_default() += precision;
        *linked[other].entry(one).or_default() += precision;
    }
    let mut queue: BTreeSet<(usize, usize)> = (0..nodes).map(|at| (linked[at].len(), at)).collect();
    let mut order = Vec::new();
    while let Some((_, node)) = queue.pop_first() {
        let neighbours = std::mem::take(&mut linked[node]);
        let total: f64 = neighbours.values().sum();
        for (&one, precision) in &neighbours {
            queue.remove(&(linked[one].len(), one));
            linked[one].remove(&node);
            for (&other, onward) in neighbours.iter().filter(|&(&other, _)| other != one) {
                *linked[one].entry(other).or_default() += precision * onward / total;
            }
            queue.insert((linked[one].len(), one));
        }
        order.push((node, neighbours));
    }
    order
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::random::Random;

    #[test]
    fn the_variances_are_those_of_the_dense_inverse() {
        const NODES: usize = 30;
        let mut random = Random::new(1);
        let mut links = Vec::new();
        let mut information = DMatrix::<f64>::zeros(NODES, NODES);
        information[(0, 0)] = 1.0;
        for node in (1..NODES).flat_map(|node| [node; 2]) {
            let other = (random.uniform() * node as f64) as usize;
            let precision = 0.1 + random.uniform();
            links.push(([node, other], precision));
            for (one, other) in [(node, other), (other, node)] {
                information[(one, one)] += precision;
                information[(one, other)] -= precision;
            }
        }
        let dense = information.try_inverse().unwrap();
        let network = Network::new(NODES + 1, links.into_iter());
        for (one, other) in (0..NODES).flat_map(|one| (0..NODES).map(move |other| (one, other))) {
            let expected = dense[(one, one)] + dense[(other, other)] - 2.0 * dense[(one, other)];
            assert!((network.variance(one, other) - expected).abs() < 1e-9);
        }
        assert_ne!(network.group_of(0), network.group_of(NODES));
    }
}
