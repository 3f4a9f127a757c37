//! Names the variants and fields of the public enums. Compiling is the test: an exhaustive match
//! has no wildcard, so it also fails if its enum grows.

#![allow(dead_code, unused_variables, clippy::single_match)]

fn core_error(value: search_core::Error) {
    use search_core::Error as E;
    match value {
        E::Space(_) => {}
        E::InvalidCost { state, neighbour, cost, .. } => {}
        E::InvalidEstimate { state, estimate, .. } => {}
        E::Overflow { state, .. } => {}
        E::RankOutOfRange { state, rank, count, .. } => {}
        E::BrokenIndex { rank, .. } => {}
        E::FalseMove { from, to, .. } => {}
        E::MispricedMove { from, to, .. } => {}
        E::InconsistentHeuristic { state, neighbour, cost, .. } => {}
        E::ZeroCostCycle { state, .. } => {}
        E::InvalidWeight { weight, .. } => {}
        E::Stopped { reason, stats, .. } => {}
        E::SearchEnded | E::SpaceChanged | E::MissingIndex | E::EmptyPath => {}
        _ => {}
    }
}

fn stop_reason(value: search_core::StopReason) {
    use search_core::StopReason as E;
    match value {
        E::Expansions
        | E::States
        | E::Bytes
        | E::Time
        | E::Depth
        | E::Cost
        | E::Cancelled
        | E::OutOfMemory
        | E::OutOfIds => {}
        _ => {}
    }
}

fn rule(value: search_core::Rule) {
    use search_core::Rule as E;
    match value {
        E::Setup
        | E::SpaceFailed
        | E::InvalidCost
        | E::HashMismatch
        | E::UnstableMoves
        | E::BannedState
        | E::OneWayMove
        | E::MissingPredecessor
        | E::InventedPredecessor
        | E::MispricedPredecessor
        | E::RankOutOfRange
        | E::RankCollision
        | E::RankRoundTrip
        | E::UnstableIndex
        | E::InvalidEstimate
        | E::NonzeroAtGoal
        | E::Overestimate
        | E::InconsistentHeuristic
        | E::WrongUpdate => {}
        _ => {}
    }
}

fn table_file_error(value: search_core::TableFileError) {
    use search_core::TableFileError as E;
    match value {
        E::Io { path, error, .. } => {}
        E::Foreign { path, .. } => {}
        E::Version { path, version, .. } => {}
        E::Truncated { path, .. } => {}
        E::Damaged { path, .. } => {}
        E::Label { path, found, expected, .. } => {}
        _ => {}
    }
}

fn lock_error(value: space_lock::Error) {
    use space_lock::Error as E;
    match value {
        E::Wheels { wheels, symbols, max, .. } => {}
        E::RingSize { symbols, .. } => {}
        E::RepeatedSymbol { symbol, .. } => {}
        E::UnusableSymbol { symbol, .. } => {}
        E::BadCode { code, cause, .. } => {}
        E::File(_) => {}
        E::Search(_) => {}
        _ => {}
    }
}

fn ladder_error(value: space_ladder::Error) {
    use space_ladder::Error as E;
    match value {
        E::File(_) => {}
        E::BadWord { word, cause, .. } => {}
        E::DifferentLengths { start, target, .. } => {}
        E::UnknownFormat { name, .. } => {}
        E::TooLarge { items, .. } => {}
        E::Stopped { reason, stats, .. } => {}
        E::Search(_) => {}
        E::NoFrequencies => {}
        _ => {}
    }
}

fn no_ladder(value: space_ladder::NoLadder) {
    use space_ladder::NoLadder as E;
    match value {
        E::NotInList { word, .. } => {}
        E::Banned { word, .. } => {}
        E::NoNeighbours { word, .. } => {}
        E::OtherComponent { start, target, bans, .. } => {}
        _ => {}
    }
}

fn ladder_action(value: space_ladder::Action) {
    use space_ladder::Action as E;
    match value {
        E::Change { position, from, to, .. } => {}
        E::Add { position, letter, .. } => {}
        E::Drop { position, letter, .. } => {}
        _ => {}
    }
}

fn list_format(value: space_ladder::Format) {
    use space_ladder::Format as E;
    match value {
        E::Plain | E::Lines | E::Frequency | E::Csv | E::Json | E::Hunspell => {}
        _ => {}
    }
}

fn tiles_error(value: space_tiles::Error) {
    use space_tiles::Error as E;
    match value {
        E::NotATile { text, place, .. } => {}
        E::TileOutOfRange { tile, place, cells, .. } => {}
        E::RepeatedTile { tile, first, second, missing, .. } => {}
        E::RaggedRow { row, cells, width, .. } => {}
        E::CellCount { cells, .. } => {}
        E::UnknownWidth { cells, .. } => {}
        E::BadSize { width, height, .. } => {}
        E::SizesDiffer { board, goal, .. } => {}
        E::NarrowPacking { cells, .. } => {}
        E::Search(_) => {}
        _ => {}
    }
}

fn tiles_event(value: space_tiles::Event) {
    use space_tiles::Event as E;
    match value {
        E::Building { table, tables, expansions, .. } => {}
        E::Unusable(_) => {}
        E::NotSaved(_) => {}
        E::Ready | E::NoRoom => {}
        _ => {}
    }
}

fn tiles_direction(value: space_tiles::Direction) {
    use space_tiles::Direction as E;
    match value {
        E::Up | E::Down | E::Left | E::Right => {}
    }
}

fn grid_error(value: space_grid::Error) {
    use space_grid::Error as E;
    match value {
        E::File(_) => {}
        E::BadSize { width, height, .. } => {}
        E::BadCell { text, .. } => {}
        E::Outside { role, cell, width, height, .. } => {}
        E::OnWall { role, cell, .. } => {}
        E::Unmarked { role, .. } => {}
        E::Search(_) => {}
        _ => {}
    }
}

fn grid_direction(value: space_grid::Direction) {
    use space_grid::Direction as E;
    match value {
        E::North
        | E::East
        | E::South
        | E::West
        | E::NorthEast
        | E::SouthEast
        | E::SouthWest
        | E::NorthWest => {}
    }
}
