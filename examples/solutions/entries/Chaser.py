def entry(turn):
    behind = max(0, turn.rival_score - turn.my_score)
    if turn.last_round:
        return "bank" if turn.points > behind else "roll"
    return "bank" if turn.points >= 350 + behind // 10 and not turn.hot_dice else "roll"
